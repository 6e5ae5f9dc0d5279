package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

import org.jspecify.annotations.Nullable;

/** Reads the keys of files in one format, from bytes that may be packed. */
public final class ListReader {

	private final ListFormat format;

	private final boolean downloaded;

	private long badLines;

	/** Takes whether the files come from a server, which may send a page instead. */
	public ListReader(ListFormat format, boolean downloaded) {
		this.format = format;
		this.downloaded = downloaded;
	}

	/**
	 * Reads a file, and leaves the stream open. A failure names the file and any line.
	 * @param file the same bytes on disk, if they are
	 * @param keys {@code null} to check only the file's shape
	 */
	public void read(String name, InputStream bytes, @Nullable Path file, @Nullable ListSink keys) throws IOException {
		try {
			Archives.unpack(name, bytes, file, 0, (textName, unpacked) -> {
				ListText text = new ListText(textName, unpacked, format);
				try {
					read(textName, text, keys);
				}
				catch (IOException ex) {
					throw ListFailure.of(textName, text.line, ex);
				}
			});
		}
		catch (IOException ex) {
			throw ListFailure.of(name, 0, ex);
		}
	}

	/** Returns how many lines it has skipped. */
	public long badLines() {
		return badLines;
	}

	private void read(String name, ListText text, @Nullable ListSink keys) throws IOException {
		// Hashes need no look at the shape, since each line is checked.
		String head = (format.kind() == ListFormat.Kind.PWNED) ? "" : text.head();
		Shapes.check(head, format, downloaded);
		CsvLayout table = (format.kind() == ListFormat.Kind.CSV) ? CsvLayout.of(head, text) : null;
		if (keys == null) {
			return;
		}
		text.reader.mark(1);
		if (text.reader.read() < 0 && !keys.acceptsEmptyList()) {
			throw new IOException(
					"it is empty, as after a failed export. If it is meant to have no keys, put a blank line in it.");
		}
		text.reader.reset();
		if (table != null) {
			new CsvKeys(text, table, keys).read(head);
		}
		else {
			readLines(name, text, keys);
		}
		text.checkBadLines(text.line);
		badLines += text.badLines;
	}

	private void readLines(String name, ListText text, ListSink keys) throws IOException {
		PwnedLines hashes = (format.kind() == ListFormat.Kind.PWNED) ? new PwnedLines(name, format.minCount()) : null;
		for (String line = text.nextLine(); line != null; line = text.nextLine()) {
			if (hashes != null) {
				if (!hashes.read(line.strip(), keys)) {
					text.skip(line, PwnedLines.PROBLEM);
				}
			}
			else if (format.kind() == ListFormat.Kind.HOSTS) {
				if (!HostLines.read(line.strip(), keys)) {
					text.skip(line, HostLines.PROBLEM);
				}
			}
			else if (line.indexOf(ListText.INVALID) >= 0) {
				text.skip(line, "it is no text.");
			}
			else if (format.trim() ? !line.isBlank() : !line.isEmpty()) {
				keys.add(format.trim() ? line.strip() : line);
			}
		}
		text.line--;
	}

}
