package dev.bloomstarter.internal.engine;

import java.io.IOException;

import dev.bloomstarter.internal.journal.JournalFiles;
import dev.bloomstarter.internal.journal.JournalHead;
import dev.bloomstarter.internal.journal.StoredHead;
import dev.bloomstarter.internal.snapshot.Checkpoints;

/**
 * The journal of an earlier run, in a run that keeps none. It has been replayed, and
 * stays until a snapshot has its keys.
 */
final class LeftoverJournal implements Checkpoints {

	private final StoredHead head;

	private final long end;

	private volatile boolean deleted;

	LeftoverJournal(JournalFiles files, JournalHead found) {
		head = new StoredHead(files, found);
		end = found.forced();
	}

	@Override
	public boolean wantSave() {
		return !deleted;
	}

	@Override
	public Checkpoint beginSave() {
		return deleted ? Checkpoints.super.beginSave() : new Checkpoint() {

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
