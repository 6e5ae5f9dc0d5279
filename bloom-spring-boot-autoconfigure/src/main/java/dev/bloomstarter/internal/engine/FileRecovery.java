package dev.bloomstarter.internal.engine;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.journal.FileJournal;
import dev.bloomstarter.internal.journal.InvalidJournalException;
import dev.bloomstarter.internal.journal.JournalFiles;
import dev.bloomstarter.internal.journal.JournalHead;
import dev.bloomstarter.internal.journal.JournalReader;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.JournalSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.snapshot.Checkpoints;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.SnapshotRestorer;
import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A filter as its snapshot and its journal files give it.
 *
 * @param journal takes its changes from here on, if this run keeps one
 * @param leftover the journal of an earlier run, if this one keeps none
 */
record FileRecovery(RestoredFilter restored, @Nullable FileJournal journal, Checkpoints leftover) {

	private static final Log logger = LogFactory.getLog(FileRecovery.class);

	static FileRecovery withoutJournal(RestoredFilter restored) {
		return new FileRecovery(restored, null, Checkpoints.NONE);
	}

	/**
	 * Restores a snapshot whose place is claimed, and replays any journal beside it,
	 * whether or not this run keeps one.
	 */
	static FileRecovery of(FilterSettings settings, SnapshotSettings snapshot, StateFile stateFile,
			SharedThreads threads) {
		SnapshotRestorer restorer = new SnapshotRestorer(settings, snapshot, stateFile);

		JournalFiles files = snapshot.file()
			.filter((file) -> stateFile.isExclusive())
			.map((file) -> new JournalFiles(file, settings.isFromTemplate()))
			.orElse(null);
		if (files == null && settings.journal() != null && !settings.journal().optional()) {
			throw new InvalidSettingException("journal.store",
					"is file, but the snapshot is not a file that one writer can lock",
					"Set snapshot.location to a path.");
		}
		if (files == null) {
			return withoutJournal(restorer.restore());
		}
		try {
			try {
				return replayed(settings, snapshot, restorer.restore(), files, threads);
			}
			catch (InvalidJournalException ex) {
				return replayed(settings, snapshot, restorer.refuseJournal(ex), files, threads);
			}
		}
		catch (IOException ex) {
			throw restorer.journalFailure(ex);
		}
	}

	private static FileRecovery replayed(FilterSettings settings, SnapshotSettings snapshot, RestoredFilter restored,
			JournalFiles files, SharedThreads threads) throws IOException {
		boolean refused = restored.report().refusal() != null;
		// Now, or a crash would leave the new journal beside the old snapshot.
		if (refused && settings.journal() != null) {
			SnapshotRestorer.moveAside(settings, snapshot);
		}
		if (refused && files.exist()) {
			logger.warn(settings.label() + " keeps the journal that it could not use in " + files.moveAside());
		}
		if (refused || !(files.exist() || restored.lastRun().expectsJournal())) {
			return (settings.journal() == null) ? withoutJournal(restored)
					: recording(settings, restored, files, newHead(restored), threads);
		}
		JournalHead head = replay(settings, restored, files);
		RestoredFilter whole = restored.lastRun().expectsJournal() ? restored.madeUpFor() : restored;
		return (settings.journal() == null) ? new FileRecovery(whole, null, new LeftoverJournal(files, head))
				: recording(settings, whole, files, head, threads);
	}

	private static JournalHead replay(FilterSettings settings, RestoredFilter restored, JournalFiles files)
			throws IOException {
		JournalReader reader = new JournalReader(files);
		FilterSpec described = SnapshotHeader.parse(reader.description()).spec();
		// A filter that takes its column's folds keeps its journal, and scans all keys
		// anew.
		List<String> differences = (settings.shape().foldsAsColumn()
				? described.withFolds(restored.configured().folds()) : described)
			.identityDifferences("the journal", restored.configured(), "the settings");
		if (!differences.isEmpty()) {
			throw new InvalidJournalException("it is of another kind of filter: " + String.join("; ", differences));
		}
		long began = System.nanoTime();
		JournalReplay replay = new JournalReplay(restored);
		JournalHead head = reader.replay(restored.snapshotName(), replay);
		replay.flush();
		String message = settings.label() + " has replayed " + (head.forced() - head.bases().get(0).start())
				+ " records of its journal in " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began) + " ms";
		if (settings.isFromTemplate()) {
			logger.debug(message);
		}
		else {
			logger.info(message);
		}
		return head;
	}

	// A snapshot's header says what kind of filter it is; its sizing does not matter to
	// hashes.
	private static JournalHead newHead(RestoredFilter restored) {
		FilterSpec spec = restored.configured();
		return JournalHead.of(spec.hash().bits() > Long.SIZE,
				new SnapshotHeader(spec.withSizing(1, 0.5), 0, 0, 0, 1, 0, Instant.EPOCH).toBytes(),
				restored.snapshotName());
	}

	private static FileRecovery recording(FilterSettings settings, RestoredFilter restored, JournalFiles files,
			JournalHead head, SharedThreads threads) {
		JournalSettings journal = Objects.requireNonNull(settings.journal());
		return new FileRecovery(restored,
				new FileJournal(journal, files, head, restored.filter().stats().memoryBytes(), threads),
				Checkpoints.NONE);
	}

}
