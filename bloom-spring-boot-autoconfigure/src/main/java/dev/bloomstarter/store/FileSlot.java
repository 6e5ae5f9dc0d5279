package dev.bloomstarter.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;

import dev.bloomstarter.internal.core.Directories;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot in a file, with its note in {@code .state} and its lock in {@code .lock} and
 * {@code .owner}, or else a share in its directory's.
 */
final class FileSlot implements SnapshotSlot {

	private final Path file;

	private final Path note;

	private final WriterLock lock;

	private final DirectoryLocks directoryLocks;

	private final AtomicReference<DirectoryLocks.@Nullable SharedLock> share = new AtomicReference<>();

	FileSlot(Path file) {
		this(file, new DirectoryLocks());
	}

	FileSlot(Path file, DirectoryLocks directoryLocks) {
		this.directoryLocks = directoryLocks;
		this.file = file.toAbsolutePath().normalize();
		this.note = sibling(this.file, ".state");
		this.lock = new WriterLock(sibling(this.file, ".lock"));
	}

	@Override
	public Optional<String> canonicalLocation() {
		return Optional.of(file.toString());
	}

	@Override
	public Optional<StoredSnapshot> read() throws IOException {
		try {
			FileChannel channel = FileChannel.open(file);
			return Optional.of(new StoredSnapshot(Channels.newInputStream(channel), OptionalLong.of(channel.size())));
		}
		catch (NoSuchFileException ex) {
			return Optional.empty();
		}
	}

	@Override
	public Optional<String> version() throws IOException {
		return Optional.of(Resources.versionOf(file));
	}

	@Override
	public boolean claim(Duration timeout) throws IOException {
		prepareDirectory();
		lock.acquire(timeout);
		deleteTemporaries();
		return true;
	}

	@Override
	public boolean claimDirectory(Duration timeout) throws IOException {
		prepareDirectory();
		hold(directoryLocks.join(directory(), timeout));
		deleteTemporaries();
		return true;
	}

	private void hold(DirectoryLocks.@Nullable SharedLock next) throws IOException {
		DirectoryLocks.SharedLock earlier = share.getAndSet(next);
		if (earlier != null) {
			earlier.leave();
		}
	}

	// Directories are created here alone. One that vanishes later is most likely a volume
	// that has gone, and snapshots written in its place would be hidden when it returns.
	private void prepareDirectory() throws IOException {
		if (Files.isDirectory(file)) {
			throw new IOException(file + " is a directory, and the location must name a file");
		}
		Path directory = directory();
		if (!Files.isDirectory(directory)) {
			Files.createDirectories(directory);
		}
		if (!Files.isWritable(directory)) {
			throw new AccessDeniedException(directory.toString(), null, "the directory is not writable");
		}
	}

	private void deleteTemporaries() throws IOException {
		Files.deleteIfExists(temporary(file));
		Files.deleteIfExists(temporary(note));
	}

	@Override
	public void write(Content content) throws IOException {
		replace(file, content);
	}

	@Override
	public String moveAside() throws IOException {
		verifyLock();
		int copy = 1;
		while (Files.exists(aside(copy))) {
			copy++;
		}
		return Files.move(file, aside(copy)).toString();
	}

	private Path aside(int copy) {
		return sibling(file, (copy == 1) ? ".invalid" : ".invalid-" + copy);
	}

	// The note first: a snapshot without one is distrusted, should this be cut short.
	@Override
	public boolean delete() throws IOException {
		verifyLock();
		int copy = 1;
		while (Files.deleteIfExists(aside(copy))) {
			copy++;
		}
		boolean hadNote = Files.deleteIfExists(note);
		boolean hadSnapshot = Files.deleteIfExists(file);
		forceDirectory();
		return hadSnapshot || hadNote || copy > 1;
	}

	@Override
	public String readNote() throws IOException {
		try (InputStream in = Files.newInputStream(note)) {
			return Notes.read(in);
		}
		catch (NoSuchFileException ex) {
			return "";
		}
	}

	@Override
	public boolean writeNote(String text) throws IOException {
		if (text.isEmpty()) {
			verifyLock();
			Files.deleteIfExists(note);
			forceDirectory();
		}
		else {
			replace(note, Notes.content(text));
		}
		return true;
	}

	@Override
	public void close() throws IOException {
		lock.close();
		hold(null);
	}

	private void verifyLock() throws IOException {
		lock.verify();
		DirectoryLocks.SharedLock shared = share.get();
		if (shared != null) {
			shared.verify();
		}
	}

	private void replace(Path target, Content content) throws IOException {
		verifyLock();
		Path temporary = temporary(target);
		try {
			try (FileChannel channel = FileChannel.open(temporary, StandardOpenOption.CREATE, StandardOpenOption.WRITE,
					StandardOpenOption.TRUNCATE_EXISTING)) {
				content.writeTo(Channels.newOutputStream(channel));
				channel.force(true);
			}
			Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
		}
		finally {
			Files.deleteIfExists(temporary);
		}
		forceDirectory();
	}

	private void forceDirectory() throws IOException {
		Directories.force(directory());
	}

	private Path directory() {
		return Objects.requireNonNull(file.getParent());
	}

	private static Path temporary(Path target) {
		return sibling(target, ".tmp");
	}

	private static Path sibling(Path file, String suffix) {
		return file.resolveSibling(file.getFileName() + suffix);
	}

}
