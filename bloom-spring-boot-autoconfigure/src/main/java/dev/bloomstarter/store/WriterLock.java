package dev.bloomstarter.store;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

/** A lock on a file, which the operating system frees however its process ends. */
final class WriterLock {

	private static final long POLL_MILLIS = 50;

	// Closing any channel to a file frees all of the process's locks on it, so a second
	// user in this JVM must be turned away before it opens one. A system property marks
	// the file, since each class loader has static fields of its own.
	private static final String MARK = "dev.bloomstarter.lock:";

	private final Path file;

	private @Nullable Held held;

	private boolean claimed;

	private boolean closed;

	WriterLock(Path file) {
		this.file = file;
	}

	synchronized void acquire(Duration timeout) throws IOException {
		claimed = true;
		closed = false;
		long start = System.nanoTime();
		while (!tryAcquire()) {
			if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) >= 0) {
				throw new SnapshotInUseException(
						(isHeldHere(realPath()) ? "another application context in this JVM" : "another process")
								+ " holds " + file + " and did not let go within " + timeout.toMillis() + " ms");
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

	/**
	 * Makes sure that a lock once acquired is held, and on the file that now has this
	 * name.
	 */
	synchronized void verify() throws IOException {
		if (closed) {
			throw new IOException("the application has closed");
		}
		if (!Files.isDirectory(directory())) {
			throw new NoSuchFileException(directory().toString(), null, "the directory is gone");
		}
		if (claimed && (held == null || !Files.exists(file) || !Objects.equals(held.fileKey(), fileKey()))) {
			release();
			acquire(Duration.ZERO);
		}
	}

	synchronized void close() throws IOException {
		closed = true;
		release();
	}

	private void release() throws IOException {
		Held released = held;
		held = null;
		if (released != null) {
			try {
				released.channel().close();
			}
			finally {
				System.clearProperty(MARK + released.realPath());
			}
		}
	}

	private boolean tryAcquire() throws IOException {
		Path realPath = realPath();
		if (System.getProperties().putIfAbsent(MARK + realPath, "held") != null) {
			return false;
		}
		try {
			held = tryLock(realPath);
			return held != null;
		}
		finally {
			if (held == null) {
				System.clearProperty(MARK + realPath);
			}
		}
	}

	private @Nullable Held tryLock(Path realPath) throws IOException {
		FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
		Held locked = null;
		try {
			locked = (channel.tryLock() != null) ? new Held(channel, realPath, fileKey()) : null;
			return locked;
		}
		finally {
			if (locked == null) {
				channel.close();
			}
		}
	}

	private static boolean isHeldHere(Path realPath) {
		return System.getProperty(MARK + realPath) != null;
	}

	private Path realPath() throws IOException {
		return directory().toRealPath().resolve(file.getFileName());
	}

	private Path directory() {
		return Objects.requireNonNull(file.getParent());
	}

	private @Nullable Object fileKey() throws IOException {
		return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
	}

	private record Held(FileChannel channel, Path realPath, @Nullable Object fileKey) {
	}

}
