package dev.bloomstarter.internal.snapshot;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.support.Interrupts;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotInUseException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Holds the claim on a snapshot's place, and keeps the line beside the snapshot true to
 * what a crash would leave behind.
 */
public final class StateFile {

	private static final Log logger = LogFactory.getLog(StateFile.class);

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	private final boolean sharesLock;

	// Held during I/O, so what status needs is volatile.
	private volatile StateLine found = StateLine.UNKNOWN;

	// What the file should say; UNKNOWN for a filter that leaves no line.
	private volatile StateLine line = StateLine.UNKNOWN;

	// Why this run has not been able to say that it has begun.
	private volatile @Nullable IOException obstacle;

	// Where the store does not keep other writers out, one run's clean end proves
	// nothing.
	private volatile boolean exclusive;

	private boolean claimed;

	// A followed filter leaves the place to whichever instance has it.
	private volatile boolean standby;

	private volatile boolean deleted;

	private boolean released;

	// Set by an add that came after the last save.
	private volatile boolean crashed;

	// Tells whether a suspend or a resume came while a save was under way.
	private int suspensionChanges;

	public StateFile(FilterSettings settings, SnapshotSettings snapshot) {
		this(settings, snapshot, settings.isFromTemplate());
	}

	/** Takes whether to share one lock with all of a template's filters. */
	public StateFile(FilterSettings settings, SnapshotSettings snapshot, boolean sharesLock) {
		this.sharesLock = sharesLock;
		this.settings = settings;
		this.snapshot = snapshot;
	}

	/** Becomes the snapshot's writer, or else tries again before each save. */
	public synchronized void claim() {
		try {
			claim(settings.sharesSnapshot() ? Duration.ZERO : snapshot.lockTimeout());
		}
		catch (IOException ex) {
			putUpWith(ex);
		}
	}

	private void claim(Duration timeout) throws IOException {
		try {
			exclusive = sharesLock ? snapshot.slot().claimDirectory(timeout) : snapshot.slot().claim(timeout);
			claimed = true;
			standby = false;
		}
		catch (SnapshotInUseException ex) {
			if (!settings.sharesSnapshot()) {
				throw ex;
			}
			standby = true;
			obstacle = null;
		}
	}

	/** Returns whether another instance saves to this place for now. */
	boolean isStandby() {
		return standby;
	}

	// A source can stand in for the disk, but not for a journal.
	private void putUpWith(IOException failure) {
		if (settings.source() == null || settings.journal() != null || failure instanceof SnapshotInUseException) {
			throw SnapshotFailure.unwritable(settings, snapshot, failure);
		}
		obstacle = failure;
	}

	@Nullable IOException obstacle() {
		return obstacle;
	}

	/**
	 * Returns whether the file still speaks of a clean end, although this run has begun.
	 */
	boolean hidesThisRun() {
		return obstacle != null && found.kind() == StateLine.Kind.CLEAN;
	}

	/** Returns whether other writers are kept out, as they are for a file. */
	public boolean isExclusive() {
		return exclusive;
	}

	boolean expectsJournal() {
		return line.expectsJournal();
	}

	boolean awaitsRebuild() {
		return line.awaitsRebuild();
	}

	/** Reads what the last run has left. */
	synchronized StateLine read() throws IOException {
		found = StateLine.parse(snapshot.slot().readNote());
		return found;
	}

	boolean lastRunEndedCleanlyWith(Instant snapshotTime) {
		return exclusive && found.kind() == StateLine.Kind.CLEAN && found.time().equals(snapshotTime);
	}

	/**
	 * Marks this run as begun. It must not take a write before this has returned.
	 * @param journalled whether its journal is there
	 */
	public synchronized void begin(boolean journalled) {
		StateLine known = ((settings.source() != null) ? found : found.withoutFacts()).journalled(journalled);
		line = found.awaitsRebuild() ? known : known.as(StateLine.Kind.RUNNING,
				Objects.requireNonNullElse(found.crashedSince(), settings.clock().instant()));
		try {
			if (claimed && !line.awaitsRebuild()) {
				writeOrRemove();
			}
		}
		catch (IOException ex) {
			putUpWith(ex);
		}
	}

	private void writeOrRemove() throws IOException {
		try {
			write(line);
		}
		catch (IOException ex) {
			// No line counts as a crash too, and removing one works on a full disk.
			snapshot.slot().writeNote("");
		}
	}

	/**
	 * Says whether the journal has every change that the snapshot lacks, so that a start
	 * after a crash knows.
	 */
	public synchronized void setJournalled(boolean journalled) throws IOException {
		if (claimed && !released && !deleted && line.kind() == StateLine.Kind.RUNNING
				&& line.journalled() != journalled) {
			StateLine next = line.journalled(journalled);
			try {
				write(next);
			}
			catch (IOException ex) {
				snapshot.slot().writeNote("");
				line = next;
			}
		}
	}

	/**
	 * Does what the start could not, and puts back a suspension that a volume has lost.
	 */
	synchronized void keepCurrent() throws IOException {
		if (deleted) {
			return;
		}
		boolean late = !claimed;
		if (late) {
			claim(Duration.ZERO);
			if (standby) {
				return;
			}
			// Another writer may have replaced the snapshot meanwhile.
			line = settings.isFollowed() ? line.withFactsOf(StateLine.parse(snapshot.slot().readNote()))
					: line.withoutFacts();
		}
		if (keepsLine()
				&& (obstacle != null || (line.awaitsRebuild() && (late || snapshot.slot().readNote().isEmpty())))) {
			write(line);
		}
		obstacle = null;
	}

	/**
	 * After a suspension, the snapshot is incomplete until the rebuilt filter is saved.
	 * @return whether a restart will know of it
	 */
	public synchronized boolean setSuspended(boolean suspended) throws IOException {
		suspensionChanges++;
		StateLine next = line.as(suspended ? StateLine.Kind.SUSPENDED : StateLine.Kind.INCOMPLETE,
				settings.clock().instant());
		if (standby || deleted || (!suspended && obstacle != null)) {
			line = next;
			return !standby;
		}
		keepCurrent();
		if (!write(next) && suspended) {
			throw new IOException("its snapshot store keeps no notes, so a restart would forget the suspension");
		}
		return true;
	}

	/** To be asked before a save looks at the filter, and given to {@link #saved}. */
	synchronized int suspensionChanges() {
		return suspensionChanges;
	}

	/** Keeps a crash during the save from leaving one source's name on another's keys. */
	synchronized void saving(Provenance provenance) throws IOException {
		if (line.sourced() && !Objects.equals(provenance.source(), line.provenance().source())) {
			write(line.withoutFacts());
		}
	}

	/** Keeps the next start from relying on the stored cursor. */
	public synchronized void forgetFacts() {
		if (claimed && line.sourced()) {
			writeOrWarn(line.withoutFacts());
		}
	}

	synchronized void saved(Provenance provenance, String name, int suspensionChangesBefore) {
		StateLine next = line.describing(provenance, name);
		if (keepsLine() && !crashed && !line.isSuspended() && suspensionChanges == suspensionChangesBefore
				&& (line.awaitsRebuild() || !next.equals(line))) {
			writeOrWarn(next.as(StateLine.Kind.RUNNING, settings.clock().instant()));
		}
	}

	/**
	 * Marks a run as ended whose adds are all in the snapshot of that time.
	 * @param complete whether it had every key; if not, it only leaves what it found
	 */
	synchronized void end(Instant snapshotTime, boolean complete) {
		if (exclusive && !crashed && !deleted && line.kind() == StateLine.Kind.RUNNING
				&& (complete || lastRunEndedCleanlyWith(snapshotTime))) {
			writeOrWarn(line.as(StateLine.Kind.CLEAN, snapshotTime));
		}
	}

	/**
	 * Notes that an add has come after the last save, so that the next start reads all
	 * keys of the source. A followed filter reads what it has missed anyway.
	 */
	public void countAsCrashed() {
		if (!crashed && !settings.isFollowed()) {
			Interrupts.setAside(this::markIncomplete);
		}
	}

	private synchronized boolean markIncomplete() {
		try {
			if (released) {
				claim(Duration.ZERO);
			}
			// Another run may have come and gone, and left a suspension.
			if (!StateLine.parse(snapshot.slot().readNote()).awaitsRebuild()) {
				write(line.as(StateLine.Kind.INCOMPLETE, settings.clock().instant()));
			}
		}
		catch (IOException ex) {
			logger.warn(settings.label() + " took an add after its last save, and its next run may lack that key. "
					+ "Rebuild it there: " + Secrets.describe(ex));
		}
		crashed = true;
		if (released) {
			release();
		}
		return true;
	}

	/**
	 * Removes the snapshot and all beside it, and writes nothing from then on.
	 * @return whether there was anything
	 */
	public synchronized boolean delete() throws IOException {
		if (!claimed) {
			claim(snapshot.lockTimeout());
		}
		boolean any = snapshot.slot().delete();
		deleted = true;
		return any;
	}

	boolean isDeleted() {
		return deleted;
	}

	/** Gives up the claim. */
	public synchronized void release() {
		released = true;
		try {
			snapshot.slot().close();
		}
		catch (IOException ex) {
			logger.warn(settings.label() + " could not release " + snapshot.location() + ": " + Secrets.describe(ex));
		}
	}

	private boolean keepsLine() {
		return line.kind() != StateLine.Kind.UNKNOWN;
	}

	private void writeOrWarn(StateLine next) {
		try {
			write(next);
		}
		catch (IOException ex) {
			logger.warn(settings.label()
					+ " could not write the state file beside its snapshot, so its next start will distrust that: "
					+ Secrets.describe(ex));
		}
	}

	private boolean write(StateLine next) throws IOException {
		boolean kept = snapshot.slot().writeNote(next.toText());
		line = kept ? next : line;
		return kept;
	}

}
