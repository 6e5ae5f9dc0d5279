package dev.bloomstarter.internal.snapshot;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.InvalidSnapshotException.Reason;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.http.HttpBody;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings.OnInvalid;
import dev.bloomstarter.internal.support.HeapRoom;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.memory.BloomFilterLoader;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.store.StoredSnapshot;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads a snapshot and its state file at start-up, and holds them against the settings.
 */
public final class SnapshotRestorer {

	private static final Log logger = LogFactory.getLog(SnapshotRestorer.class);

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	private final StateFile stateFile;

	private StateLine lastRun = StateLine.UNKNOWN;

	private InputStream content = InputStream.nullInputStream();

	public SnapshotRestorer(FilterSettings settings, SnapshotSettings snapshot, StateFile stateFile) {
		this.settings = settings;
		this.snapshot = snapshot;
		this.stateFile = stateFile;
	}

	public RestoredFilter restore() {
		if (!snapshot.enabled() && isSized()) {
			return empty(null);
		}
		try {
			// The state file first: a writer may replace both meanwhile, and an older
			// line is the safe one.
			if (snapshot.isWritten() || (snapshot.enabled() && settings.source() != null)) {
				readStateFile();
			}
			Optional<StoredSnapshot> found = snapshot.slot().read();
			if (found.isPresent()) {
				try (StoredSnapshot stored = found.get()) {
					return read(stored);
				}
			}
		}
		catch (InvalidSnapshotException ex) {
			return refuse(ex);
		}
		catch (IOException ex) {
			if (stateFile.obstacle() != null && !snapshot.required()) {
				return empty(null);
			}
			throw new SnapshotFailure(settings, snapshot, "cannot be read", ex,
					"Make it readable, or correct snapshot.location.");
		}
		if (snapshot.required()) {
			throw new SnapshotFailure(settings, snapshot, "does not exist", null,
					"Put it there, correct snapshot.location, or set snapshot.required to false.");
		}
		return empty(null);
	}

	/** Returns the version of what was restored, given what a look found before. */
	public String versionRead(String looked) {
		return HttpBody.versionOf(content, looked);
	}

	private void readStateFile() throws IOException {
		try {
			lastRun = stateFile.read();
		}
		catch (IOException ex) {
			// To a reader, no line only means a full scan.
			if (snapshot.isWritten()) {
				throw ex;
			}
		}
	}

	private RestoredFilter read(StoredSnapshot stored) throws IOException {
		content = stored.content();
		Checksum checksum = new CRC32();
		InputStream in = new BufferedInputStream(new CheckedInputStream(content, checksum));
		SnapshotHeader header = SnapshotHeader.peek(in);
		FilterSpec found = header.spec();
		FilterSpec configured = snapshot.readOnly() ? settings.shape().withGapsFrom(found)
				: settings.shape().withDefaultsBeside(found);
		if (!snapshot.enabled()) {
			return RestoredFilter.empty(settings, configured, lastRun, null);
		}
		checkIdentity(found, configured, "the settings");
		BloomFilterLoader loader = loader(settings, stored);
		HashedBloomFilter filter = load(loader, header, in);

		Restore outcome = snapshot.readOnly() ? Restore.READ_ONLY
				: stateFile.lastRunEndedCleanlyWith(header.savedAt()) ? Restore.CLEAN : Restore.UNCLEAN;
		List<String> sizing = found.sizingDifferences("the snapshot", configured, "the settings");
		Successor successor = (found.type() == BloomFilterType.WINDOWED && !sizing.isEmpty())
				? Successor.read(in, loader, configured) : null;
		in.transferTo(OutputStream.nullOutputStream());
		String name = StateLine.nameOf(header.savedAt(), checksum);
		if (settings.keepsCursor()) {
			keepCursorOnlyOf(name);
		}
		return new RestoredFilter(filter, configured, sizing, successor, lastRun, new RestoreReport(outcome,
				describe(header), null, (outcome == Restore.UNCLEAN) ? header.savedAt() : null), name);
	}

	static void checkIdentity(FilterSpec found, FilterSpec wanted, String label) throws InvalidSnapshotException {
		List<String> differences = found.identityDifferences("the snapshot", wanted, label);
		if (!differences.isEmpty()) {
			throw new InvalidSnapshotException(Reason.MISMATCH,
					"The snapshot is of another kind of filter: " + String.join("; ", differences));
		}
	}

	static BloomFilterLoader loader(FilterSettings settings, StoredSnapshot stored) {
		BloomFilterLoader loader = BloomFilters.loader()
			.maxMemoryBytes(settings.maxMemoryBytes())
			.clock(settings.clock());
		stored.length().ifPresent(loader::length);
		return loader;
	}

	static HashedBloomFilter load(BloomFilterLoader loader, SnapshotHeader header, InputStream in) throws IOException {
		boolean counting = header.spec().type() == BloomFilterType.COUNTING;
		return (HashedBloomFilter) (counting ? loader.loadCounting(in) : loader.load(in));
	}

	/** Loads a filter while another serves, if the heap has room for both. */
	public static HashedBloomFilter loadBeside(BloomFilterLoader loader, SnapshotHeader header, InputStream in)
			throws IOException {
		try (HeapRoom room = HeapRoom.reserve(header.payloadBytes())) {
			if (room == null) {
				throw new IOException(
						"the heap has no room for a second filter of " + header.payloadBytes() + " bytes. Raise -Xmx");
			}
			return load(loader, header, in);
		}
	}

	static SavedSnapshot describe(SnapshotHeader header) {
		return new FoundSnapshot(header.savedAt(), header.totalBytes());
	}

	// Another instance may have saved since the line was read.
	private void keepCursorOnlyOf(String restored) throws IOException {
		if (!lastRun.names(restored) && !lastRun.awaitsRebuild()) {
			readStateFile();
		}
		lastRun = lastRun.names(restored) ? lastRun : lastRun.withoutFacts();
	}

	private RestoredFilter refuse(InvalidSnapshotException refusal) {
		if (snapshot.onInvalid() != OnInvalid.FAIL && isSized()) {
			return empty(refusal.getMessage());
		}
		String first = switch (refusal.reason()) {
			case MISMATCH -> "Change the settings back";
			case TOO_LARGE -> "Raise max-memory or -Xmx";
			case UNSUPPORTED -> "Use the release that wrote it";
			default -> "Put a good copy in its place";
		};
		throw new SnapshotFailure(settings, snapshot, "is invalid", refusal, first
				+ ", or give the filter a source to rebuild from. To start without its keys, set snapshot.on-invalid to empty.");
	}

	/** Follows {@code snapshot.on-invalid} for a snapshot whose journal is invalid. */
	public RestoredFilter refuseJournal(IOException refusal) {
		if (snapshot.onInvalid() != OnInvalid.FAIL) {
			return empty("Its journal is invalid: " + refusal.getMessage() + ".");
		}
		throw new SnapshotFailure(settings, snapshot, "has an invalid journal", refusal,
				"Put back the snapshot and journal files that belong together. To start without the journal's keys, move its files and the .state file away; "
						+ "to start without any keys, set snapshot.on-invalid to empty.");
	}

	public SnapshotFailure journalFailure(IOException cause) {
		return new SnapshotFailure(settings, snapshot, "has a journal that cannot be opened", cause,
				"Make the files beside it readable and writable.");
	}

	/** Keeps a snapshot that was refused under another name, if it is still there. */
	public static void moveAside(FilterSettings settings, SnapshotSettings snapshot) throws IOException {
		Optional<StoredSnapshot> found = snapshot.slot().read();
		if (found.isPresent()) {
			found.get().close();
			logger
				.warn(settings.label() + " keeps its invalid snapshot as " + Secrets.mask(snapshot.slot().moveAside()));
		}
	}

	private RestoredFilter empty(@Nullable String refusal) {
		return RestoredFilter.empty(settings, settings.shape().withDefaults(), lastRun, refusal);
	}

	private boolean isSized() {
		return settings.shape().isSized();
	}

}
