package dev.bloomstarter.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

/**
 * A lock on a file, which the operating system frees however its process ends. Not
 * thread-safe.
 */
final class LockedFile {

	// Closing any channel to a file frees all of the process's locks on it, so a second
	// user in this JVM must be turned away before it opens one. A system property marks
	// the file, since each class loader has static fields of its own.
	private static final String MARK = "dev.bloomstarter.lock:";

	private final Path file;

	private @Nullable Held held;

	LockedFile(Path file) {
		this.file = file;
	}

	/**
	 * Makes sure that the file which now has this name is locked, or returns
	 * {@code false}.
	 */
	boolean tryLock() throws IOException {
		if (held != null && Files.exists(file) && Objects.equals(held.fileKey(), fileKey())) {
			return true;
		}
		release();
		String mark = mark();
		if (System.getProperties().putIfAbsent(mark, "held") != null) {
			return false;
		}
		try {
			held = open(mark);
			return held != null;
		}
		finally {
			if (held == null) {
				System.clearProperty(mark);
			}
		}
	}

	private @Nullable Held open(String mark) throws IOException {
		FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
		Held locked = null;
		try {
			locked = (channel.tryLock() != null) ? new Held(channel, mark, fileKey()) : null;
			return locked;
		}
		finally {
			if (locked == null) {
				channel.close();
			}
		}
	}

	void release() throws IOException {
		Held released = held;
		held = null;
		if (released != null) {
			try {
				released.channel().close();
			}
			finally {
				System.clearProperty(released.mark());
			}
		}
	}

	boolean isHeldByAnotherInThisJvm() throws IOException {
		return held == null && System.getProperty(mark()) != null;
	}

	private String mark() throws IOException {
		return MARK + Objects.requireNonNull(file.getParent()).toRealPath().resolve(file.getFileName());
	}

	private @Nullable Object fileKey() throws IOException {
		return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
	}

	private record Held(FileChannel channel, String mark, @Nullable Object fileKey) {
	}

}
