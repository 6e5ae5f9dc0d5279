package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

import org.jspecify.annotations.Nullable;

/** Reads the keys of files in one format, from bytes that may be packed. */
public final class ListReader {

	private final ListFormat format;

	private final ListText text;

	private final boolean downloaded;

	private long badLines;

	/** Takes whether the files come from a server, which may send a page instead. */
	public ListReader(ListFormat format, boolean downloaded) {
		this.format = format;
		this.text = new ListText(format);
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
				text.open(textName, unpacked);
				try {
					readText(textName, keys);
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

	private void readText(String name, @Nullable ListSink keys) throws IOException {
		// Hashes need no look at the shape, since each line is checked.
		String head = (format.kind() == ListFormat.Kind.PWNED) ? "" : text.head();
		Shapes.check(head, format, downloaded);
		CsvLayout table = (format.kind() == ListFormat.Kind.CSV) ? CsvLayout.of(head, text) : null;
		if (keys == null) {
			return;
		}
		if (!text.has(1) && !keys.acceptsEmptyList()) {
			throw new IOException(
					"it is empty, as after a failed export. If it is meant to have no keys, put a blank line in it.");
		}
		if (table != null) {
			new CsvKeys(text, table, keys).read(head);
		}
		else {
			readLines(name, keys);
		}
		text.checkBadLines(text.line);
		badLines += text.badLines;
	}

	private void readLines(String name, ListSink keys) throws IOException {
		PwnedLines hashes = (format.kind() == ListFormat.Kind.PWNED) ? new PwnedLines(name, format.minCount()) : null;
		while (text.nextLine()) {
			if (format.trim() || format.kind() != ListFormat.Kind.LINES) {
				text.strip();
			}
			if (text.from == text.to) {
				continue;
			}
			if (hashes != null) {
				if (!hashes.read(text.buffer, text.from, text.to, keys)) {
					text.skip(text.content(), PwnedLines.PROBLEM);
				}
				continue;
			}
			String line = text.content();
			if (format.kind() == ListFormat.Kind.LINES && line.indexOf(ListText.INVALID) < 0) {
				keys.add(line);
			}
			else if (format.kind() == ListFormat.Kind.LINES || !HostLines.read(line, keys)) {
				text.skip(line, HostLines.PROBLEM);
			}
		}
	}

}
