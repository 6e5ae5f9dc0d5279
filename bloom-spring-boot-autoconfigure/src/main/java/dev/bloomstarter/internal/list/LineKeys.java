package dev.bloomstarter.internal.list;

import java.io.BufferedReader;
import java.io.IOException;

/** Reads the formats that are taken line by line: plain lines, and hosts files. */
final class LineKeys {

	private LineKeys() {
	}

	static void read(CheckedText text, ListFormat format, ListSink keys) throws BadLine {
		BufferedReader reader = new BufferedReader(text, 1 << 16);
		long number = 1;
		try {
			for (String line = reader.readLine(); line != null; number++, line = reader.readLine()) {
				// On any line, since files that were joined keep their marks.
				String content = format.withoutComment(CheckedText.withoutMark(line));
				if (format.kind() == ListFormat.Kind.HOSTS) {
					HostsLine.read(content, keys);
					continue;
				}
				String key = format.trim() ? content.strip() : content;
				if (!key.isEmpty()) {
					keys.add(key);
				}
			}
		}
		catch (IOException ex) {
			throw new BadLine(number, ex);
		}
	}

}
