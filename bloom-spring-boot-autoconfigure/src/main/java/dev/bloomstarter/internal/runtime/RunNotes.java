package dev.bloomstarter.internal.runtime;

import java.io.IOException;
import java.time.Instant;
import java.util.Objects;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import dev.bloomstarter.internal.runtime.RunNote.Kind;
import dev.bloomstarter.store.SnapshotSlot;

/** Keeps the note beside a written snapshot true to what a crash would leave behind. */
final class RunNotes {

	private static final Log logger = LogFactory.getLog(RunNotes.class);

	private final FilterSettings settings;

	private final SnapshotSlot slot;

	private final LastRun lastRun;

	private Kind kind;

	private boolean sourced;

	// Counts suspensions, to tell whether one came while a save was under way.
	private int suspensions;

	RunNotes(FilterSettings settings, SnapshotSlot slot, LastRun lastRun) {
		this.settings = settings;
		this.slot = slot;
		this.lastRun = lastRun;
		this.kind = lastRun.wasSuspended() ? Kind.SUSPENDED : lastRun.awaitsRebuild() ? Kind.INCOMPLETE : Kind.RUNNING;
		this.sourced = lastRun.wasSourced() && settings.source() != null;
	}

	/** Marks this run as begun. It must not take a write before this has returned. */
	synchronized void begin() throws IOException {
		if (kind != Kind.RUNNING) {
			return;
		}
		try {
			write(Kind.RUNNING, Objects.requireNonNullElse(lastRun.crashedSince(), settings.clock().instant()));
		}
		catch (IOException ex) {
			// No note counts as a crash too, and removing one works on a full disk.
			slot.writeNote("");
		}
	}

	synchronized void suspend() throws IOException {
		suspensions++;
		if (!write(Kind.SUSPENDED, settings.clock().instant())) {
			throw new IOException("its snapshot store keeps no notes, so a restart would forget the suspension");
		}
	}

	/**
	 * Ends a suspension. The snapshot stays incomplete until the rebuilt filter is saved.
	 */
	synchronized void resume() throws IOException {
		write(Kind.INCOMPLETE, settings.clock().instant());
	}

	/** To be called before a save looks at the filter; run the result if it succeeds. */
	synchronized Runnable beforeSave() {
		int seen = suspensions;
		boolean completes = kind == Kind.INCOMPLETE || (kind == Kind.RUNNING && !sourced && settings.source() != null);
		return () -> {
			synchronized (this) {
				if (completes && suspensions == seen) {
					sourced = true;
					writeOrWarn(Kind.RUNNING, settings.clock().instant());
				}
			}
		};
	}

	/** Marks a run as ended whose adds are all in the snapshot of that time. */
	synchronized void endCleanly(Instant snapshotTime) {
		if (lastRun.exclusive() && kind == Kind.RUNNING) {
			writeOrWarn(Kind.CLEAN, snapshotTime);
		}
	}

	/** Ends a run that changed nothing, as if it had not begun. */
	synchronized void endUnchanged(Instant snapshotTime) {
		if (lastRun.endedCleanlyWith(snapshotTime)) {
			endCleanly(snapshotTime);
		}
	}

	private void writeOrWarn(Kind next, Instant time) {
		try {
			write(next, time);
		}
		catch (IOException ex) {
			logger.warn(settings.label()
					+ " could not write the note beside its snapshot, so its next start will distrust that: "
					+ Secrets.describe(ex));
		}
	}

	private boolean write(Kind next, Instant time) throws IOException {
		boolean kept = slot.writeNote(new RunNote(next, time, sourced).toText());
		kind = kept ? next : kind;
		return kept;
	}

}
