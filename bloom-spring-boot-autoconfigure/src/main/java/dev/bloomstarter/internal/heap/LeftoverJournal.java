package dev.bloomstarter.internal.heap;

import java.io.IOException;

import dev.bloomstarter.internal.journal.JournalFiles;
import dev.bloomstarter.internal.journal.JournalHead;
import dev.bloomstarter.internal.journal.StoredHead;

/**
 * The journal of an earlier run, in a run that keeps none. It has been replayed, and
 * stays until a snapshot has its keys.
 */
final class LeftoverJournal extends Recorder {

	private final StoredHead head;

	private final long end;

	private volatile boolean deleted;

	LeftoverJournal(JournalFiles files, JournalHead found) {
		this.head = new StoredHead(files, found);
		this.end = found.forced();
	}

	@Override
	public boolean wantSave() {
		return !deleted;
	}

	@Override
	public Checkpoint begin() {
		return deleted ? super.begin() : new Checkpoint() {

			@Override
			public void copied(String snapshot) throws IOException {
				head.expect(new JournalHead.Base(snapshot, end, end));
			}

			@Override
			public void stored() throws IOException {
				head.deleteJournal();
				deleted = true;
			}

		};
	}

}
