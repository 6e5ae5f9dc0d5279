package dev.bloomstarter.internal.snapshot;

import java.io.IOException;
import java.time.Instant;
import java.util.Objects;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.support.Secrets;

/**
 * Holds the claim on a snapshot's place, and keeps the line beside the snapshot true to
 * what a crash would leave behind.
 */
public final class StateFile {

	private static final Log logger = LogFactory.getLog(StateFile.class);

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	private StateLine found = StateLine.UNKNOWN;

	// Where the store does not keep other writers out, one run's clean end proves
	// nothing.
	private boolean exclusive;

	private boolean begun;

	private StateLine.Kind kind = StateLine.Kind.RUNNING;

	private boolean sourced;

	// Tells whether a suspend or a resume came while a save was under way.
	private int suspensionChanges;

	public StateFile(FilterSettings settings, SnapshotSettings snapshot) {
		this.settings = settings;
		this.snapshot = snapshot;
	}

	/** Becomes the snapshot's writer. */
	public synchronized void claim() {
		try {
			exclusive = snapshot.slot().claim(snapshot.lockTimeout());
		}
		catch (IOException ex) {
			throw SnapshotFailure.unwritable(settings, snapshot, ex);
		}
	}

	/** Reads what the last run has left. */
	synchronized StateLine read() throws IOException {
		found = StateLine.parse(snapshot.slot().readNote());
		kind = found.awaitsRebuild() ? found.kind() : StateLine.Kind.RUNNING;
		sourced = found.sourced() && settings.source() != null;
		return found;
	}

	synchronized boolean lastRunEndedCleanlyWith(Instant snapshotTime) {
		return exclusive && found.kind() == StateLine.Kind.CLEAN && found.time().equals(snapshotTime);
	}

	/** Marks this run as begun. It must not take a write before this has returned. */
	public synchronized void begin() {
		begun = true;
		try {
			if (kind == StateLine.Kind.RUNNING) {
				writeOrRemove(Objects.requireNonNullElse(found.crashedSince(), settings.clock().instant()));
			}
		}
		catch (IOException ex) {
			throw SnapshotFailure.unwritable(settings, snapshot, ex);
		}
	}

	private void writeOrRemove(Instant time) throws IOException {
		try {
			write(kind, time);
		}
		catch (IOException ex) {
			// No line counts as a crash too, and removing one works on a full disk.
			snapshot.slot().writeNote("");
		}
	}

	/**
	 * After a suspension, the snapshot is incomplete until the rebuilt filter is saved.
	 */
	synchronized void setSuspended(boolean suspended) throws IOException {
		suspensionChanges++;
		if (!write(suspended ? StateLine.Kind.SUSPENDED : StateLine.Kind.INCOMPLETE, settings.clock().instant())
				&& suspended) {
			throw new IOException("its snapshot store keeps no notes, so a restart would forget the suspension");
		}
	}

	/** To be asked before a save looks at the filter, and given to {@link #saved}. */
	synchronized int suspensionChanges() {
		return suspensionChanges;
	}

	synchronized void saved(int suspensionChangesBefore) {
		boolean completes = kind == StateLine.Kind.INCOMPLETE
				|| (kind == StateLine.Kind.RUNNING && !sourced && settings.source() != null);
		if (begun && completes && suspensionChanges == suspensionChangesBefore) {
			sourced = true;
			writeOrWarn(StateLine.Kind.RUNNING, settings.clock().instant());
		}
	}

	/**
	 * Marks a run as ended whose adds are all in the snapshot of that time.
	 * @param complete whether it had every key; if not, it only leaves what it found
	 */
	synchronized void end(Instant snapshotTime, boolean complete) {
		if (begun && exclusive && kind == StateLine.Kind.RUNNING
				&& (complete || lastRunEndedCleanlyWith(snapshotTime))) {
			writeOrWarn(StateLine.Kind.CLEAN, snapshotTime);
		}
	}

	/** Gives up the claim. */
	public void release() {
		try {
			snapshot.slot().close();
		}
		catch (IOException ex) {
			logger.warn(settings.label() + " could not release " + snapshot.location() + ": " + Secrets.describe(ex));
		}
	}

	private void writeOrWarn(StateLine.Kind next, Instant time) {
		try {
			write(next, time);
		}
		catch (IOException ex) {
			logger.warn(settings.label()
					+ " could not write the state file beside its snapshot, so its next start will distrust that: "
					+ Secrets.describe(ex));
		}
	}

	private boolean write(StateLine.Kind next, Instant time) throws IOException {
		boolean kept = snapshot.slot().writeNote(new StateLine(next, time, sourced).toText());
		kind = kept ? next : kind;
		return kept;
	}

}
