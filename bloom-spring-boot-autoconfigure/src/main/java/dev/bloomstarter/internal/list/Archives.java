package dev.bloomstarter.internal.list;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

import org.jspecify.annotations.Nullable;

import org.springframework.util.FileCopyUtils;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.StreamUtils;
import org.springframework.util.StringUtils;

/**
 * Unpacks gzip and zip. They are known by their first bytes, since a redirect, a
 * {@code Content-Encoding} and standard input leave no name to go by.
 */
final class Archives {

	// A Content-Encoding around a zip of gzip files.
	private static final int MOST_LAYERS = 3;

	private Archives() {
	}

	/**
	 * Passes on each text with its name, and leaves the stream open.
	 * @param file the same bytes on disk, if they are
	 */
	static void unpack(String name, InputStream bytes, @Nullable Path file, int layers, Texts texts)
			throws IOException {
		PushbackInputStream in = new PushbackInputStream(bytes, 4);
		byte[] first = in.readNBytes(4);
		in.unread(first);
		String start = (layers < MOST_LAYERS) ? new String(first, StandardCharsets.ISO_8859_1) : "";
		if (start.startsWith("\u001F\u008B")) {
			try (InputStream unpacked = new Gunzip(in)) {
				unpack(name, unpacked, null, layers + 1, texts);
			}
		}
		else if (start.equals("PK\3\4") || start.equals("PK\5\6")) {
			// A zip's index is at its end.
			Path copy = (file != null && Files.isRegularFile(file)) ? null : Files.createTempFile("bloom-", ".zip");
			try (Closeable cleanUp = () -> FileSystemUtils.deleteRecursively(copy)) {
				if (copy != null) {
					FileCopyUtils.copy(StreamUtils.nonClosing(in), Files.newOutputStream(copy));
				}
				unzip(name, Objects.requireNonNullElse(copy, file), layers + 1, texts);
			}
		}
		else if (layers == 0 && Stream.of(".gz", ".zip").anyMatch((end) -> StringUtils.endsWithIgnoreCase(name, end))) {
			throw new IOException("it is not packed as its name says. It may be an error message or a sign-in page.");
		}
		else {
			texts.read(name, in);
		}
	}

	private static void unzip(String name, Path file, int layers, Texts texts) throws IOException {
		// Any name can be read in this charset. Those that are marked as UTF-8 still are.
		try (ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1)) {
			// Not directories, nor hidden files such as those that macOS adds.
			var entries = zip.stream().filter((entry) -> entry.getName().matches("(?s)(.*/)?[^./][^/]*")).toList();
			if (entries.isEmpty()) {
				throw new IOException("it is a zip archive with no file in it.");
			}
			for (ZipEntry entry : entries) {
				CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
				unpack(name + " (" + entry.getName().replaceAll("\\p{Cntrl}", "?") + ")", in, null, layers, texts);
				in.transferTo(OutputStream.nullOutputStream());
				if (in.getChecksum().getValue() != entry.getCrc()) {
					throw new IOException("it is a damaged zip archive: a checksum is wrong.");
				}
				in.close();
			}
		}
	}

	interface Texts {

		void read(String name, InputStream text) throws IOException;

	}

}
