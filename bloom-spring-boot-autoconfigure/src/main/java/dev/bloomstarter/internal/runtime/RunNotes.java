package dev.bloomstarter.internal.runtime;

import java.io.IOException;
import java.time.Instant;
import java.util.Objects;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.internal.runtime.RunNote.Kind;
import dev.bloomstarter.store.SnapshotSlot;

/** Keeps the note beside a written snapshot true to what a crash would leave behind. */
final class RunNotes {

	private static final Log logger = LogFactory.getLog(RunNotes.class);

	private final FilterSettings settings;

	private final SnapshotSlot slot;

	// Where another process may write too, one run's clean end proves nothing.
	private final boolean exclusive;

	private final @Nullable RunNote previous;

	private @Nullable RunNote current;

	// Counts suspensions, to tell whether one came while a save was under way.
	private int suspensions;

	RunNotes(FilterSettings settings, SnapshotSlot slot, boolean exclusive) throws IOException {
		this.settings = settings;
		this.slot = slot;
		this.exclusive = exclusive;
		this.previous = RunNote.parse(slot.readNote()).orElse(null);
		this.current = previous;
	}

	/** Returns whether the last run left that kind of note. */
	boolean found(Kind kind) {
		return previous != null && previous.kind() == kind;
	}

	boolean lastRunEndedWith(Instant snapshotTime) {
		return exclusive && previous != null && found(Kind.CLEAN) && previous.time().equals(snapshotTime);
	}

	/** Returns whether the snapshot may lack keys of any age that the source has. */
	boolean snapshotIsIncomplete() {
		return found(Kind.INCOMPLETE) || (previous != null && !previous.sourced() && settings.source() != null);
	}

	/** Returns when the last run began, if it did not end cleanly. */
	@Nullable Instant crashedRunStart() {
		return (previous != null && found(Kind.RUNNING)) ? previous.time() : null;
	}

	/** Marks this run as begun. It must not take a write before this has returned. */
	synchronized void begin() throws IOException {
		if (!exclusive || found(Kind.SUSPENDED) || found(Kind.INCOMPLETE)) {
			return;
		}
		if (snapshotIsIncomplete()) {
			write(Kind.INCOMPLETE, settings.clock().instant());
			return;
		}
		try {
			write(Kind.RUNNING, Objects.requireNonNullElse(crashedRunStart(), settings.clock().instant()));
		}
		catch (IOException ex) {
			// No note counts as a crash too, and removing one works on a full disk.
			slot.writeNote("");
			current = null;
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
		boolean incomplete = current != null && current.kind() == Kind.INCOMPLETE;
		return () -> {
			synchronized (this) {
				if (incomplete && suspensions == seen) {
					writeOrWarn(Kind.RUNNING, settings.clock().instant());
				}
			}
		};
	}

	/** Marks a run as ended whose adds are all in the snapshot of that time. */
	synchronized void endCleanly(Instant snapshotTime) {
		if (exclusive && (current == null || current.kind() == Kind.RUNNING)) {
			writeOrWarn(Kind.CLEAN, snapshotTime);
		}
	}

	/** Ends a run that changed nothing, as if it had not begun. */
	synchronized void endUnchanged(Instant snapshotTime) {
		if (previous != null && found(Kind.CLEAN) && previous.time().equals(snapshotTime)) {
			endCleanly(snapshotTime);
		}
	}

	private void writeOrWarn(Kind kind, Instant time) {
		try {
			write(kind, time);
		}
		catch (IOException ex) {
			logger.warn(settings.label()
					+ " could not write the note beside its snapshot, so its next start will distrust that: "
					+ Secrets.describe(ex));
		}
	}

	private boolean write(Kind kind, Instant time) throws IOException {
		RunNote note = new RunNote(kind, time, settings.source() != null);
		boolean kept = slot.writeNote(note.toText());
		current = note;
		return kept;
	}

}
