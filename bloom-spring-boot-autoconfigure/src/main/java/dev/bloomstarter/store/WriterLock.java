package dev.bloomstarter.store;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;

/**
 * Keeps a second writer out. It locks two files, since a lock file that looks stale gets
 * deleted.
 */
final class WriterLock {

	private static final long POLL_MILLIS = 50;

	private final Path file;

	private final LockedFile lock;

	private final LockedFile owner;

	private boolean claimed;

	private boolean closed;

	/** Takes a path that ends in {@code .lock}. */
	WriterLock(Path file) {
		this.file = file;
		lock = new LockedFile(file);
		owner = new LockedFile(file.resolveSibling(String.valueOf(file.getFileName()).replaceFirst("lock$", "owner")));
	}

	synchronized void acquire(Duration timeout) throws IOException {
		claimed = true;
		closed = false;
		long start = System.nanoTime();
		while (!tryAcquire()) {
			if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) >= 0) {
				throw inUse(timeout);
			}
			try {
				Thread.sleep(POLL_MILLIS);
			}
			catch (InterruptedException ex) {
				Thread.currentThread().interrupt();
				throw new InterruptedIOException("interrupted while waiting for " + file);
			}
		}
	}

	// Both or neither, so that a newcomer never keeps the writer from locking a deleted
	// file again.
	private boolean tryAcquire() throws IOException {
		boolean both = false;
		try {
			both = owner.tryLock() && lock.tryLock();
			return both;
		}
		finally {
			if (!both) {
				release();
			}
		}
	}

	/**
	 * Makes sure that a lock once acquired is held, and on the files that now have its
	 * names.
	 */
	synchronized void verify() throws IOException {
		if (closed) {
			throw new IOException("the application has closed");
		}
		Path directory = Objects.requireNonNull(file.getParent());
		if (!Files.isDirectory(directory)) {
			throw new NoSuchFileException(directory.toString(), null, "the directory is gone");
		}
		if (claimed && !(owner.tryLock() && lock.tryLock())) {
			throw inUse(Duration.ZERO);
		}
	}

	private SnapshotInUseException inUse(Duration waited) throws IOException {
		boolean here = owner.isHeldByAnotherInThisJvm() || lock.isHeldByAnotherInThisJvm();
		return new SnapshotInUseException((here ? "another application context in this JVM" : "another process")
				+ " holds " + file + " and did not let go within " + waited.toMillis() + " ms");
	}

	synchronized void close() throws IOException {
		closed = true;
		release();
	}

	private void release() throws IOException {
		try {
			lock.release();
		}
		finally {
			owner.release();
		}
	}

}
