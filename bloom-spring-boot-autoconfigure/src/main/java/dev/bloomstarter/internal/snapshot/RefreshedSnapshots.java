package dev.bloomstarter.internal.snapshot;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Heap;
import dev.bloomstarter.store.StoredSnapshot;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The snapshots of a filter that writes none, and takes over newer ones. */
public final class RefreshedSnapshots implements Snapshots {

	private static final Log logger = LogFactory.getLog(RefreshedSnapshots.class);

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	private final FilterSpec configured;

	private volatile NeverSaved current;

	public RefreshedSnapshots(FilterSettings settings, SnapshotSettings snapshot, RestoredFilter restored) {
		this.settings = settings;
		this.snapshot = snapshot;
		this.configured = restored.configured();
		this.current = new NeverSaved(settings.label(), snapshot.location(), restored.report());
	}

	/**
	 * Reads the snapshot and has it swapped in, or throws.
	 * @param changed whether it is known to differ from the one that serves
	 * @param swap may refuse the filter by throwing
	 */
	public void refresh(boolean changed, Consumer<HashedBloomFilter> swap) throws IOException {
		SnapshotHeader header;
		HashedBloomFilter next;
		try (StoredSnapshot stored = snapshot.slot().read().orElseThrow(() -> new IOException("it does not exist"))) {
			InputStream in = new BufferedInputStream(stored.content());
			header = SnapshotHeader.peek(in);
			SavedSnapshot serving = current.restored().snapshot();
			if (serving != null && !changed && header.savedAt().equals(serving.startedAt())) {
				return;
			}
			check(header, serving);
			next = SnapshotRestorer.load(SnapshotRestorer.loader(settings, stored), header, in);
		}
		swap.accept(next);
		current = new NeverSaved(settings.label(), snapshot.location(),
				new RestoreReport(SnapshotStatus.Restore.READ_ONLY, SnapshotRestorer.describe(header), null, null));
		logger.info(settings.label() + " now serves the snapshot of " + header.savedAt());
	}

	private void check(SnapshotHeader header, @Nullable SavedSnapshot serving) throws IOException {
		// The bean hashes keys before it knows which filter will answer.
		SnapshotRestorer.checkIdentity(header.spec(), configured, "the serving filter");
		if (serving != null && header.savedAt().isBefore(serving.startedAt())) {
			throw new IOException("it is of " + header.savedAt() + ", older than the one of " + serving.startedAt()
					+ ". To go back to it, build it again or restart the application");
		}
		if (!Heap.hasRoomFor(header.payloadBytes())) {
			throw new IOException(
					"the heap has no room for a second filter of " + header.payloadBytes() + " bytes. Raise -Xmx");
		}
	}

	@Override
	public SavedSnapshot save() {
		return current.save();
	}

	@Override
	public SnapshotStatus status() {
		return current.status();
	}

	@Override
	public void report(Findings findings) {
		current.report(findings);
	}

}
