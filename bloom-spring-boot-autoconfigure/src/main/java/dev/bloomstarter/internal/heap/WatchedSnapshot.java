package dev.bloomstarter.internal.heap;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

import dev.bloomstarter.internal.lifecycle.ChangeWatcher;
import dev.bloomstarter.internal.lifecycle.FilterParts;
import dev.bloomstarter.internal.lifecycle.Loads;
import dev.bloomstarter.internal.lifecycle.SourceScan;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.snapshot.RefreshedSnapshots;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.SnapshotRestorer;
import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

/** A read-only snapshot whose newer editions replace the filter. */
final class WatchedSnapshot implements ChangeWatcher.Watched {

	private final SnapshotSettings snapshot;

	private final HeapBackend backend;

	private final RefreshedSnapshots snapshots;

	private @Nullable String served;

	private WatchedSnapshot(SnapshotSettings snapshot, HeapBackend backend, RefreshedSnapshots snapshots,
			@Nullable String served) {
		this.snapshot = snapshot;
		this.backend = backend;
		this.snapshots = snapshots;
		this.served = served;
	}

	/** Restores a filter that has no source, and puts it together. */
	static FilterParts open(FilterSettings settings, SnapshotSettings snapshot, Duration interval,
			SharedThreads threads) {
		// Before the read, so that a replacement during it is noticed.
		String version = versionIfAny(snapshot);
		RestoredFilter restored = new SnapshotRestorer(settings, snapshot, new StateFile(settings, snapshot)).restore();
		StateMachine state = new StateMachine(settings.label(), StateMachine.Phase.COMPLETE);
		HeapBackend backend = new RefreshedBackend(settings, state, restored);
		RefreshedSnapshots snapshots = new RefreshedSnapshots(settings, snapshot, restored);
		WatchedSnapshot watched = new WatchedSnapshot(snapshot, backend, snapshots,
				(restored.report().snapshot() != null) ? version : null);
		return new FilterParts(settings, restored.configured(), HeapFilterFactory.origin(restored, snapshot.location()),
				state, backend, snapshots, new Loads.WithoutSource(settings),
				new ChangeWatcher("snapshot " + snapshot.location(), interval, watched, threads));
	}

	private static @Nullable String versionIfAny(SnapshotSettings snapshot) {
		try {
			return snapshot.version().orElse(null);
		}
		catch (IOException ex) {
			// The restore says better what is wrong.
			return null;
		}
	}

	@Override
	public Optional<String> version() throws IOException {
		return snapshot.version();
	}

	@Override
	public boolean serves(String version) {
		return version.equals(served);
	}

	@Override
	public void load(@Nullable String version) throws IOException {
		snapshots.refresh(version != null, (next) -> {
			SourceScan.checkFoundEnough(next.stats(), backend.stats(), "restart the application");
			backend.loaded(next, null);
		});
		served = version;
	}

}
