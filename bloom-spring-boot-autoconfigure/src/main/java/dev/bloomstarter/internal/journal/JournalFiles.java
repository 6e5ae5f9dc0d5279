package dev.bloomstarter.internal.journal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import dev.bloomstarter.internal.core.Directories;

/**
 * A journal's files beside a snapshot: the head in {@code .journal}, and parts that are
 * named after the index of their first record. Only the holder of the snapshot's lock may
 * use them, and never on a caller's thread, whose interrupt would close a channel.
 */
public final class JournalFiles {

	private static final byte[] ZEROS = new byte[1 << 16];

	private final Path head;

	private final Path directory;

	// Where the parts are.
	private final Path home;

	public JournalFiles(Path snapshot) {
		this(snapshot, false);
	}

	/**
	 * Takes whether so many filters share the directory that its parts need one of their
	 * own, to be listed quickly.
	 */
	public JournalFiles(Path snapshot, boolean oneOfMany) {
		this.head = snapshot.resolveSibling(snapshot.getFileName() + ".journal");
		this.directory = Objects.requireNonNull(snapshot.getParent());
		this.home = oneOfMany ? head.resolveSibling(head.getFileName() + ".parts") : directory;
	}

	boolean isOneOfMany() {
		return !home.equals(directory);
	}

	Path head() {
		return head;
	}

	public boolean exist() throws IOException {
		return Files.exists(head) || !parts().isEmpty();
	}

	/** Returns the parts by their first records. */
	NavigableMap<Long, Path> parts() throws IOException {
		Pattern form = Pattern.compile(Pattern.quote(head.getFileName() + ".") + "(\\d{1,18})");
		NavigableMap<Long, Path> parts = new TreeMap<>();
		if (isOneOfMany() && !Files.isDirectory(home)) {
			return parts;
		}
		try (DirectoryStream<Path> files = Files.newDirectoryStream(home)) {
			for (Path file : files) {
				Matcher name = form.matcher(file.getFileName().toString());
				if (name.matches()) {
					parts.put(Long.valueOf(name.group(1)), file);
				}
			}
		}
		return parts;
	}

	Path part(long first) {
		return home.resolve(head.getFileName() + "." + first);
	}

	// In place, which needs no room on the disk.
	void writeHead(JournalHead content, boolean force) throws IOException {
		boolean exists = Files.exists(head);
		Path target = exists ? head : head.resolveSibling(head.getFileName() + ".tmp");
		try (RandomAccessFile file = new RandomAccessFile(target.toFile(), "rw")) {
			file.write(content.toBytes());
			if (force || !exists) {
				file.getFD().sync();
			}
		}
		if (!exists) {
			Files.move(target, head, StandardCopyOption.ATOMIC_MOVE);
			forceDirectory();
		}
	}

	// The zeros take the space now. A write to a mapped page that finds the disk full
	// would be a bus error.
	Mapping createPart(long first, int bytes, long bytesOfSave) throws IOException {
		// Only a save gives a journal's space back, so the journal must leave room for
		// it.
		if (Files.isDirectory(directory) && directory.toFile().getUsableSpace() < bytes + bytesOfSave) {
			throw new IOException("No space left for both the journal and the next snapshot");
		}
		if (isOneOfMany() && !Files.isDirectory(home)) {
			Files.createDirectory(home);
			forceDirectory();
		}
		Path part = part(first);
		try (RandomAccessFile file = new RandomAccessFile(part.toFile(), "rw")) {
			for (int left = bytes; left > 0; left -= ZEROS.length) {
				file.write(ZEROS, 0, Math.min(left, ZEROS.length));
			}
			Directories.force(home);
			return Mapping.of(file.getChannel(), bytes);
		}
		catch (IOException ex) {
			Files.deleteIfExists(part);
			throw ex;
		}
	}

	/** Drops whatever follows a record, and forces what stays. */
	void endAt(long end, int recordSize) throws IOException {
		NavigableMap<Long, Path> parts = parts();
		delete(parts.tailMap(end, true).values());
		for (Map.Entry<Long, Path> part : parts.headMap(end).entrySet()) {
			try (FileChannel file = FileChannel.open(part.getValue(), StandardOpenOption.WRITE)) {
				file.truncate((end - part.getKey()) * recordSize).force(true);
			}
		}
		if (!parts.isEmpty()) {
			Directories.force(home);
		}
	}

	/** Deletes the parts that end before a record. */
	void deleteBefore(long start) throws IOException {
		NavigableMap<Long, Path> parts = parts();
		delete(parts.headMap(Objects.requireNonNullElse(parts.floorKey(start), 0L)).values());
	}

	void deleteParts() throws IOException {
		delete(parts().values());
	}

	/** Deletes a journal whose records are not needed. */
	public void delete() throws IOException {
		deleteParts();
		if (isOneOfMany()) {
			Files.deleteIfExists(home);
		}
		Files.deleteIfExists(head);
		forceDirectory();
	}

	private static void delete(Collection<Path> parts) throws IOException {
		for (Path part : parts) {

			Files.delete(part);
		}
	}

	/** Moves the files into a new directory, and returns that. */
	public Path moveAside() throws IOException {
		Path aside = head.resolveSibling(head.getFileName() + ".invalid");
		for (int copy = 2; Files.exists(aside); copy++) {
			aside = head.resolveSibling(head.getFileName() + ".invalid-" + copy);
		}
		Files.createDirectory(aside);
		for (Path file : Stream.concat(parts().values().stream(), Stream.of(head).filter(Files::exists)).toList()) {
			Files.move(file, aside.resolve(file.getFileName()));
		}
		return aside;
	}

	private void forceDirectory() throws IOException {
		Directories.force(directory);
	}

}
