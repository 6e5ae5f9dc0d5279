package dev.bloomstarter.internal.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.feed.Follower;
import dev.bloomstarter.internal.feed.ReadTally;
import dev.bloomstarter.internal.hash.KeyRules;
import dev.bloomstarter.internal.journal.FileJournal;
import dev.bloomstarter.internal.journal.JournalFiles;
import dev.bloomstarter.internal.load.LoadPlan;
import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.Checkpoints;
import dev.bloomstarter.internal.snapshot.ReadOnlyTarget;
import dev.bloomstarter.internal.snapshot.RestoreReport;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.snapshot.SnapshotFeed;
import dev.bloomstarter.internal.snapshot.SnapshotRestorer;
import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.snapshot.StateLine;
import dev.bloomstarter.internal.snapshot.StoreTarget;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.internal.tx.PendingAdds;
import org.jspecify.annotations.Nullable;

/** Puts a filter on the heap together, from its snapshot, journal files and source. */
public final class LocalFilterFactory {

	// With a bound that is kept on demand, a call waits for a read once for each run.
	private static final int ON_DEMAND_RUN_LENGTH = 1 << 16;

	private static final Duration SNAPSHOT_CHECK_TIMEOUT = Duration.ofMinutes(10);

	private final FilterSettings settings;

	private final SharedThreads threads;

	public LocalFilterFactory(FilterSettings settings, SharedThreads threads) {
		this.settings = settings;
		this.threads = threads;
	}

	/** Restores a filter, or builds an empty one. It is safe to use when this returns. */
	public FilterParts open() {
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot == null) {
			return assemble(
					FileRecovery.withoutJournal(
							RestoredFilter.empty(settings, settings.shape().withDefaults(), StateLine.UNKNOWN, null)),
					null);
		}
		StateFile stateFile = new StateFile(settings, snapshot);
		Duration refresh = snapshot.refresh();
		if (refresh != null) {
			return openRefreshed(snapshot, stateFile, refresh);
		}
		if (!snapshot.isWritten()) {
			return assemble(FileRecovery.withoutJournal(new SnapshotRestorer(settings, snapshot, stateFile).restore()),
					null);
		}
		// Bad settings are refused even while a snapshot would stand in for them.
		settings.bytesFor(settings.shape().withSmallestDefault());
		try {
			stateFile.claim();
			FileRecovery recovery = FileRecovery.of(settings, snapshot, stateFile, threads);
			FilterParts parts = assemble(recovery, stateFile);
			FileJournal journal = recovery.journal();
			stateFile.begin(journal != null && journal.exists());
			return parts;
		}
		catch (RuntimeException | Error ex) {
			stateFile.release();
			throw ex;
		}
	}

	/** Deletes the journal of a template's filter that is not open. */
	public void deleteJournal() throws IOException {
		Path file = Objects.requireNonNull(settings.snapshot()).file().orElse(null);
		JournalFiles files = (file != null) ? new JournalFiles(file, true) : null;
		if (files != null && files.exist()) {
			files.delete();
		}
	}

	// It takes no writes, since the next snapshot would turn their keys absent again.
	private FilterParts openRefreshed(SnapshotSettings snapshot, StateFile stateFile, Duration interval) {
		// Before the read, so that a replacement during it is noticed.
		String position = SnapshotFeed.position(snapshot);
		SnapshotRestorer restorer = new SnapshotRestorer(settings, snapshot, stateFile);
		RestoredFilter restored = restorer.restore();
		StateMachine state = new StateMachine(settings.label(), StateMachine.Phase.COMPLETE);
		WriteGate gate = new WriteGate(settings, restored.filter(), state, null);
		gate.close(() -> {
			throw new UnsupportedOperationException(
					settings.label() + " takes no changes: with snapshot.refresh, the next snapshot would undo them."
							+ " Put the keys into the snapshot, or into a second filter.");
		});
		LocalFilter filter = new LocalFilter(settings, state, restored, gate,
				new NoLog(gate, HashRun.LENGTH, Checkpoints.NONE), null);
		SnapshotFeed feed = new SnapshotFeed(settings, snapshot, restored);
		Saver saver = ReadOnlyTarget.saver(settings, snapshot.location(), feed::serving, threads);
		filter.saveWith(saver, null);
		Follower.Target target = new FollowedSnapshot(filter, feed,
				(restored.report().snapshot() != null) ? restorer.versionRead(position) : "");
		return new FilterParts(settings, restored.configured(), restored.configured().keyRules(), origin(restored),
				state, filter, saver, null, null, new Follower(settings.label(), () -> feed, target, new ReadTally(),
						interval, SNAPSHOT_CHECK_TIMEOUT, null, threads),
				null);
	}

	private FilterParts assemble(FileRecovery recovery, @Nullable StateFile stateFile) {
		RestoredFilter restored = recovery.restored();
		SourceSettings source = settings.source();
		LoadPlan missing = (source != null) ? plan(restored, source) : null;
		StateMachine state = new StateMachine(settings.label(), firstPhase(restored, missing, stateFile != null));
		PendingAdds pending = (source != null) ? PendingAdds.inOneProcess(source.grace()) : null;
		WriteGate gate = new WriteGate(settings, restored.filter(), state, pending);
		LocalFilter filter = new LocalFilter(settings, state, restored, gate, log(recovery, gate, stateFile), pending);
		Duration editions = (source != null) ? source.keys().editionInterval() : null;
		Saver saver = saver(filter, stateFile,
				(missing != null || editions != null) ? restored.report().madeUpFor() : restored.report());
		filter.saveWith(saver, stateFile);
		KeyRules rules = restored.configured().keyRules();
		Loader loader = null;
		Follower follower = null;
		if (source != null) {
			SavedSnapshot snapshot = restored.report().snapshot();
			LocalLoad load = new LocalLoad(filter, restored.configured(), rules, missing,
					(snapshot != null) ? snapshot.startedAt().minus(source.overlap()) : Instant.EPOCH, saver,
					(suspended) -> stateFile != null && stateFile.setSuspended(suspended));
			loader = new Loader(settings, source, state, rules, load, threads);
			FollowSettings follow = source.follow();
			Duration interval = (follow != null) ? follow.interval() : editions;
			// A clean stop and a journal each name their snapshot.
			boolean editionUnknown = missing == null && restored.report().outcome() != SnapshotStatus.Restore.CLEAN
					&& !(stateFile != null && restored.lastRun().expectsJournal());
			follower = (interval == null) ? null
					: new Follower(settings.label(), source.keys()::polled,
							new FollowedSource(filter, rules, load, loader, stateFile, editionUnknown), loader.tally(),
							interval, source.timeout(), filter.freshness(), threads);
		}
		return new FilterParts(settings, restored.configured(), rules, origin(restored), state, filter, saver,
				stateFile, loader, follower, null);
	}

	private static @Nullable LoadPlan plan(RestoredFilter restored, SourceSettings source) {
		StateLine lastRun = restored.lastRun();
		LoadPlan.Snapshot snapshot = (restored.report().snapshot() == null) ? LoadPlan.Snapshot.NONE
				: lastRun.awaitsRebuild() ? LoadPlan.Snapshot.INCOMPLETE
						: (restored.report().outcome() == SnapshotStatus.Restore.CLEAN) ? LoadPlan.Snapshot.CLEAN
								: LoadPlan.Snapshot.UNCLEAN;
		return LoadPlan.atStart(new LoadPlan.Start(snapshot, LoadPlan.Origin.of(lastRun.provenance().source(), source),
				lastRun.provenance().cursor() != null, source.keepsCursor(), source.keys().canCatchUp(),
				source.onRestore()));
	}

	private StateMachine.Phase firstPhase(RestoredFilter restored, @Nullable LoadPlan missing, boolean writer) {
		if (settings.source() == null && restored.lastRun().awaitsRebuild()) {
			throw new InvalidSettingException("source",
					"is missing, yet the filter's snapshot still waits to be rebuilt from one",
					"Restore the source, and resume the filter if it is suspended. To accept the missing keys, "
							+ "delete the snapshot's .state file.");
		}
		if (writer && restored.lastRun().isSuspended()) {
			return StateMachine.Phase.ON_HOLD;
		}
		return (missing != null) ? new StateMachine.Phase(BloomFilterState.LOADING, missing.reason())
				: StateMachine.Phase.COMPLETE;
	}

	private ChangeLog log(FileRecovery recovery, WriteGate gate, @Nullable StateFile stateFile) {
		FileJournal journal = recovery.journal();
		if (journal != null) {
			return new FileLog(settings, gate, journal, recovery.restored().report().snapshot() != null,
					Objects.requireNonNull(settings.journal()).optional()
							? new JournalGap(Objects.requireNonNull(stateFile), threads) : null);
		}
		SourceSettings source = settings.source();
		FollowSettings follow = (source != null) ? source.follow() : null;
		return new NoLog(gate, (follow != null && follow.isOnDemand()) ? ON_DEMAND_RUN_LENGTH : HashRun.LENGTH,
				recovery.leftover());
	}

	private Saver saver(LocalFilter filter, @Nullable StateFile stateFile, RestoreReport report) {
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot != null && stateFile != null) {
			return StoreTarget.saver(settings, snapshot, filter, stateFile, report, threads);
		}
		return ReadOnlyTarget.saver(settings, (snapshot != null && snapshot.enabled()) ? snapshot.location() : null,
				() -> report, threads);
	}

	private String origin(RestoredFilter restored) {
		SavedSnapshot saved = restored.report().snapshot();
		SnapshotSettings snapshot = settings.snapshot();
		return (saved != null && snapshot != null)
				? "restored from " + snapshot.location() + " as of " + saved.startedAt() : "not restored";
	}

}
