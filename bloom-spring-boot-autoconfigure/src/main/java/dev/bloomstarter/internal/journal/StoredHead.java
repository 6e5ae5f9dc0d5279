package dev.bloomstarter.internal.journal;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * The head of a journal that is in use, kept in step with its file. Its lock is held
 * during I/O.
 */
public final class StoredHead {

	private static final long FORCE_NANOS = TimeUnit.SECONDS.toNanos(1);

	private final JournalFiles files;

	private JournalHead head;

	private long forcedAt = System.nanoTime() - FORCE_NANOS;

	public StoredHead(JournalFiles files, JournalHead head) {
		this.files = files;
		this.head = head;
	}

	synchronized void write() throws IOException {
		files.writeHead(head, true);
	}

	// A mark that a power cut loses only makes the tail longer, so callers need not wait
	// for a second force each.
	synchronized void recordForce(long index) throws IOException {
		head = head.forcedTo(index);
		boolean due = System.nanoTime() - forcedAt >= FORCE_NANOS;
		files.writeHead(head, due);
		forcedAt = due ? System.nanoTime() : forcedAt;
	}

	/**
	 * To be called before a snapshot is moved into place, since a crash may then leave
	 * either.
	 */
	public synchronized void expect(JournalHead.Base next) throws IOException {
		head = head.alsoContinuing(next);
		write();
	}

	synchronized void settleOn(JournalHead.Base only) throws IOException {
		head = head.continuing(only);
		write();
	}

	/** Deletes the journal, of which the snapshot in place has every record. */
	public synchronized void deleteJournal() throws IOException {
		files.delete();
	}

}
