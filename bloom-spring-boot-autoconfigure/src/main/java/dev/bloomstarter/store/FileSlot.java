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

import dev.bloomstarter.internal.core.Directories;

/**
 * A snapshot in a file, with its note in {@code .state} and its lock in {@code .lock}.
 */
final class FileSlot implements SnapshotSlot {

	private final Path file;

	private final Path note;

	private final WriterLock lock;

	FileSlot(Path file) {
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

	// Directories are created here alone. One that vanishes later is most likely a volume
	// that has gone, and snapshots written in its place would be hidden when it returns.
	@Override
	public boolean claim(Duration timeout) throws IOException {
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
		lock.acquire(timeout);
		Files.deleteIfExists(temporary(file));
		Files.deleteIfExists(temporary(note));
		return true;
	}

	@Override
	public void write(Content content) throws IOException {
		replace(file, content);
	}

	@Override
	public String moveAside() throws IOException {
		lock.verify();
		Path aside = sibling(file, ".invalid");
		for (int copy = 2; Files.exists(aside); copy++) {
			aside = sibling(file, ".invalid-" + copy);
		}
		return Files.move(file, aside).toString();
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
			lock.verify();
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
	}

	private void replace(Path target, Content content) throws IOException {
		lock.verify();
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
