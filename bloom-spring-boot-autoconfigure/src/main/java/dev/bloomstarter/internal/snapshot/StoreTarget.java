package dev.bloomstarter.internal.snapshot;

import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.store.StoredSnapshot;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Saves into a snapshot store, in the order that keeps the snapshot, its state file and
 * its journal true to each other after a crash at any step.
 */
public final class StoreTarget implements SnapshotTarget {

	private static final Log logger = LogFactory.getLog(StoreTarget.class);

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	private final Saveable filter;

	private final StateFile stateFile;

	private final RestoreReport restored;

	private volatile boolean invalidInPlace;

	private volatile @Nullable SavedSnapshot latest;

	private volatile long savedChanges;

	// After a failure, the store may hold anything.
	private volatile boolean failed;

	private StoreTarget(FilterSettings settings, SnapshotSettings snapshot, Saveable filter, StateFile stateFile,
			RestoreReport restored) {
		this.settings = settings;
		this.snapshot = snapshot;
		this.filter = filter;
		this.stateFile = stateFile;
		this.restored = restored;
		invalidInPlace = restored.refusal() != null;
		latest = restored.snapshot();
		failed = stateFile.obstacle() != null;
	}

	public static Saver saver(FilterSettings settings, SnapshotSettings snapshot, Saveable filter, StateFile stateFile,
			RestoreReport restored, SharedThreads threads) {
		Saver saver = new Saver(settings, new StoreTarget(settings, snapshot, filter, stateFile, restored),
				snapshot.schedule(), threads);
		IOException obstacle = stateFile.obstacle();
		if (obstacle != null) {
			saver.failedToClaim(obstacle);
		}
		return saver;
	}

	@Override
	public String location() {
		return snapshot.location();
	}

	@Override
	public boolean isDue(Occasion occasion) {
		return switch (occasion) {
			case BEFORE_START -> invalidInPlace;
			case START -> filter.checkpoints().wantSave();
			// A writer that leaves needs a successor, and a volume that comes back empty
			// must not end a suspension.
			case TICK -> stateFile.isStandby() || (stateFile.awaitsRebuild() && stateFile.isExclusive());
			case STOP -> snapshot.onShutdown();
			case CLOSE -> stateFile.awaitsRebuild();
		};
	}

	@Override
	public boolean owesSave() {
		return failed;
	}

	@Override
	public @Nullable SavedSnapshot write(boolean evenIfUnchanged) throws IOException {
		try {
			stateFile.keepCurrent();
			if (stateFile.isStandby() || stateFile.isDeleted()) {
				failed = false;
				return null;
			}
			if (invalidInPlace) {
				SnapshotRestorer.moveAside(settings, snapshot);
				invalidInPlace = false;
			}
			return writeImage(evenIfUnchanged);
		}
		catch (IOException | RuntimeException ex) {
			failed = true;
			throw ex;
		}
	}

	private @Nullable SavedSnapshot writeImage(boolean evenIfUnchanged) throws IOException {
		int suspensionChanges = stateFile.suspensionChanges();
		Checkpoints.Checkpoint checkpoint = filter.checkpoints().beginSave();
		Saveable.Image image = filter.image();
		if (image == null || (!evenIfUnchanged && !filter.checkpoints().wantSave() && isStored(image.changes()))) {
			return null;
		}
		stateFile.saving(image.provenance());
		AtomicReference<@Nullable SavedSnapshot> result = new AtomicReference<>();
		// Not CRC32C: a snapshot ends in that, which makes it the same over every whole
		// one.
		Checksum checksum = new CRC32();
		snapshot.slot().write((out) -> {
			checksum.reset();
			SavedSnapshot copied = image.content().writeTo(new CheckedOutputStream(out, checksum));
			checkpoint.copied(StateLine.nameOf(copied.startedAt(), checksum));
			result.set(copied);
		});
		SavedSnapshot saved = Objects.requireNonNull(result.get(), "the store did not write the content");
		checkpoint.stored();
		stateFile.saved(image.provenance(), StateLine.nameOf(saved.startedAt(), checksum), suspensionChanges);
		latest = saved;
		savedChanges = image.changes();
		failed = false;
		return saved;
	}

	private boolean covers(long changes) {
		return !failed && changes == savedChanges;
	}

	// The store is asked too: a volume may have come back empty.
	private boolean isStored(long changes) throws IOException {
		SavedSnapshot saved = latest;
		if (!covers(changes) || saved == null) {
			return covers(changes);
		}
		Optional<StoredSnapshot> found = snapshot.slot().read();
		if (found.isEmpty()) {
			return false;
		}
		try (StoredSnapshot stored = found.get()) {
			return SnapshotHeader.read(stored.content()).savedAt().equals(saved.startedAt());
		}
		catch (InvalidSnapshotException ex) {
			return false;
		}
	}

	@Override
	public RuntimeException refusal() {
		return stateFile.isStandby()
				? new IllegalStateException(settings.label() + " is saved by another instance, which holds "
						+ location() + ". Save it there.")
				: new BloomFilterUnavailableException(
						settings.label() + " is not ready, and is not saved while it may lack keys", false, null);
	}

	@Override
	public SnapshotStatus status(Saver.History history) {
		boolean standby = stateFile.isStandby();
		return history.of(location(), restored, latest, standby ? 0 : Math.max(0, filter.changes() - savedChanges),
				standby);
	}

	@Override
	public void report(Findings findings, Saver.History history) {
		restored.reportRefusal(findings);
		restored.reportMissingAdds(findings, stateFile.isExclusive(), settings.isFromTemplate());
		SourceSettings source = settings.source();
		if (stateFile.hidesThisRun() && source != null && source.onRestore() != SourceSettings.OnRestore.ALWAYS
				&& !(source.onRestore() == null && source.keys().canCatchUp())) {
			findings.degrade("Its state file cannot be written, and still says that the snapshot is complete. "
					+ "Unless a save works first, start it next with source.on-restore=always.");
		}
	}

	// While a save hangs the claim is kept, or a successor would write beside it.
	@Override
	public void close(boolean started, boolean idle) {
		try {
			SavedSnapshot saved = latest;
			if (idle && covers(filter.changes())) {
				stateFile.end((saved != null) ? saved.startedAt() : Instant.EPOCH, started && filter.image() != null);
			}
			filter.checkpoints().end(idle && !stateFile.expectsJournal());
		}
		catch (IOException ex) {
			logger.warn(settings.label() + " could not close its journal: " + Secrets.describe(ex));
		}
		finally {
			if (idle) {
				stateFile.release();
			}
		}
	}

}
