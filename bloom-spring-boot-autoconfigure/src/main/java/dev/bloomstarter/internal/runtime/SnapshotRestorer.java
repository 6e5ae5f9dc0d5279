package dev.bloomstarter.internal.runtime;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.InvalidSnapshotException.Reason;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.runtime.SnapshotSettings.OnInvalid;
import dev.bloomstarter.memory.BloomFilterLoader;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.store.StoredSnapshot;

/** Reads a local filter's snapshot at start-up and holds it against the settings. */
final class SnapshotRestorer {

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	SnapshotRestorer(FilterSettings settings, SnapshotSettings snapshot) {
		this.settings = settings;
		this.snapshot = snapshot;
	}

	LastRun lastRun(boolean exclusive) {
		try {
			return new LastRun(RunNote.parse(snapshot.slot().readNote()).orElse(null), exclusive);
		}
		catch (IOException ex) {
			throw unreadable(ex);
		}
	}

	Restored restore() {
		if (!snapshot.enabled() && isSized()) {
			return empty(null);
		}
		try {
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
			throw unreadable(ex);
		}
		if (snapshot.required()) {
			throw new SnapshotFailure(settings, snapshot, "does not exist", null,
					"Put it there, correct snapshot.location, or set snapshot.required to false.");
		}
		return empty(null);
	}

	private Restored read(StoredSnapshot stored) throws IOException {
		InputStream in = new BufferedInputStream(stored.content());
		in.mark(SnapshotHeader.BYTES);
		SnapshotHeader header = SnapshotHeader.read(in);
		in.reset();
		FilterSpec found = header.spec();
		FilterSpec configured = snapshot.readOnly() ? settings.shape().withGapsFrom(found)
				: settings.shape().withDefaults();
		if (!snapshot.enabled()) {
			return Restored.empty(settings, configured, null);
		}
		List<String> differences = found.identityDifferences("the snapshot", configured, "the settings");
		if (!differences.isEmpty()) {
			throw new InvalidSnapshotException(Reason.MISMATCH,
					"The snapshot is of another kind of filter: " + String.join("; ", differences));
		}
		BloomFilterLoader loader = BloomFilters.loader()
			.maxMemoryBytes(settings.maxMemoryBytes())
			.clock(settings.clock());
		stored.length().ifPresent(loader::length);
		BloomFilter filter = (found.type() == BloomFilterType.COUNTING) ? loader.loadCounting(in) : loader.load(in);
		return new Restored(filter, configured, found.sizingDifferences("the snapshot", configured, "the settings"),
				new Found(header.savedAt(), header.totalBytes(), Duration.ZERO), null);
	}

	private Restored refuse(InvalidSnapshotException refusal) {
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

	private SnapshotFailure unreadable(IOException cause) {
		return new SnapshotFailure(settings, snapshot, "cannot be read", cause,
				"Make it readable, or correct snapshot.location.");
	}

	private Restored empty(@Nullable String refusal) {
		return Restored.empty(settings, settings.shape().withDefaults(), refusal);
	}

	private boolean isSized() {
		return settings.shape().expectedInsertions() != null;
	}

	private record Found(Instant startedAt, long sizeBytes, Duration longestWritePause) implements SavedSnapshot {
	}

}
