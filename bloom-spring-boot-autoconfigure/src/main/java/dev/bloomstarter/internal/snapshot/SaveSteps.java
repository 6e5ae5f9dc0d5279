package dev.bloomstarter.internal.snapshot;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;

import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.store.StoredSnapshot;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One save, in the order that keeps the snapshot, its state file and its journal true to
 * each other after a crash at any step.
 */
final class SaveSteps {

	private static final Log logger = LogFactory.getLog(SnapshotSaver.class);

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	private final Saveable filter;

	private final StateFile stateFile;

	private final SaveHistory history;

	private volatile boolean invalidInPlace;

	SaveSteps(FilterSettings settings, SnapshotSettings snapshot, Saveable filter, StateFile stateFile,
			SaveHistory history, boolean invalidInPlace) {
		this.settings = settings;
		this.snapshot = snapshot;
		this.filter = filter;
		this.stateFile = stateFile;
		this.history = history;
		this.invalidInPlace = invalidInPlace;
	}

	boolean hasInvalidInPlace() {
		return invalidInPlace;
	}

	// The store is asked too: a volume may have come back empty.
	private boolean isStored(long changes) throws IOException {
		if (!history.covers(changes)) {
			return false;
		}
		Optional<Instant> savedAt = history.latestTime();
		if (savedAt.isEmpty()) {
			return true;
		}
		Optional<StoredSnapshot> found = snapshot.slot().read();
		if (found.isEmpty()) {
			return false;
		}
		try (StoredSnapshot stored = found.get()) {
			return SnapshotHeader.read(stored.content()).savedAt().equals(savedAt.get());
		}
		catch (InvalidSnapshotException ex) {
			return false;
		}
	}

	/**
	 * Returns the snapshot, unless there is nothing to write or it is not for this
	 * instance to.
	 */
	Optional<SavedSnapshot> write(boolean evenIfUnchanged, boolean atShutdown) throws IOException {
		stateFile.keepCurrent();
		if (stateFile.isStandby()) {
			history.leftToAnother();
			return Optional.empty();
		}
		moveInvalidAside();
		int suspensionChanges = stateFile.suspensionChanges();
		Checkpoints.Checkpoint checkpoint = filter.checkpoints().begin();
		Saveable.Image image = filter.image();
		if (image == null || (!evenIfUnchanged && !filter.checkpoints().wantSave() && isStored(image.changes()))) {
			return Optional.empty();
		}
		stateFile.saving(image.provenance());
		long start = System.nanoTime();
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
		Duration duration = Duration.ofNanos(System.nanoTime() - start);
		String message = settings.label() + " was saved to " + snapshot.location() + ": " + saved.sizeBytes()
				+ " bytes in " + duration.toMillis() + " ms";
		// Meters are closed before the last save, so only the log can tell of it.
		if ((atShutdown && !settings.isFromTemplate()) || history.isFailing()) {
			logger.info(message);
		}
		else {
			logger.debug(message);
		}
		stateFile.saved(image.provenance(), StateLine.nameOf(saved.startedAt(), checksum), suspensionChanges);
		history.succeeded(saved, image.changes(), duration);
		return Optional.of(saved);
	}

	private void moveInvalidAside() throws IOException {
		if (!invalidInPlace) {
			return;
		}
		SnapshotRestorer.moveAside(settings, snapshot);
		invalidInPlace = false;
	}

}
