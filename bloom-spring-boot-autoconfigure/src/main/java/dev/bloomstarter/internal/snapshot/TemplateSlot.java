package dev.bloomstarter.internal.snapshot;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotSlot;
import dev.bloomstarter.store.StoredSnapshot;

/**
 * The place of a filter that is made from a template. Once deleted it touches the store
 * no more, so a late save neither brings the data back nor reaches a successor's.
 * <p>
 * It names no canonical location, so nobody lists a large directory to find a journal.
 */
public final class TemplateSlot implements SnapshotSlot {

	private static final Duration PATIENCE = Duration.ofSeconds(30);

	private final ReentrantLock lock = new ReentrantLock();

	private final SnapshotSlot stored;

	private boolean deleted;

	public TemplateSlot(SnapshotSlot stored) {
		this.stored = stored;
	}

	/**
	 * Removes what a filter has stored, unless that is read-only.
	 * @param open whether the filter holds the claim on its place
	 * @return whether there was anything
	 */
	public static boolean delete(FilterSettings settings, boolean open) {
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot == null || !snapshot.isWritten()) {
			return false;
		}
		try {
			if (open) {
				return snapshot.slot().delete();
			}
			try (SnapshotSlot slot = snapshot.slot()) {
				slot.claim(snapshot.lockTimeout());
				return slot.delete();
			}
		}
		catch (IOException ex) {
			String reason = Secrets.describe(ex);
			throw new UncheckedIOException(
					settings.label() + " could not be deleted from " + snapshot.location() + ": " + reason,
					new IOException(reason, Secrets.ifHarmless(ex)));
		}
	}

	@Override
	public boolean delete() throws IOException {
		return unlessDeleted(false, () -> {
			boolean found = stored.delete();
			deleted = true;
			return found;
		});
	}

	@Override
	public Optional<StoredSnapshot> read() throws IOException {
		return unlessDeleted(Optional.empty(), stored::read);
	}

	@Override
	public void write(Content content) throws IOException {
		boolean written = unlessDeleted(false, () -> {
			stored.write(content);
			return true;
		});
		// A save that the deletion has overtaken has not failed.
		if (!written) {
			content.writeTo(OutputStream.nullOutputStream());
		}
	}

	@Override
	public boolean isReadOnly() {
		return stored.isReadOnly();
	}

	@Override
	public boolean claim(Duration timeout) throws IOException {
		return unlessDeleted(false, () -> stored.claimDirectory(timeout));
	}

	@Override
	public String moveAside() throws IOException {
		return unlessDeleted("", stored::moveAside);
	}

	@Override
	public String readNote() throws IOException {
		return unlessDeleted("", stored::readNote);
	}

	@Override
	public boolean writeNote(String note) throws IOException {
		return unlessDeleted(true, () -> stored.writeNote(note));
	}

	@Override
	public void close() throws IOException {
		stored.close();
	}

	private <T> T unlessDeleted(T otherwise, Step<T> step) throws IOException {
		try {
			if (!lock.tryLock() && !lock.tryLock(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
				throw new IOException("a save has not finished");
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new InterruptedIOException("interrupted while waiting for a save");
		}
		try {
			return deleted ? otherwise : step.run();
		}
		finally {
			lock.unlock();
		}
	}

	private interface Step<T> {

		T run() throws IOException;

	}

}
