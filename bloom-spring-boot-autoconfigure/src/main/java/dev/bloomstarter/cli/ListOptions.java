package dev.bloomstarter.cli;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;

import dev.bloomstarter.internal.list.ListFormat;
import dev.bloomstarter.internal.list.ListLocation;
import dev.bloomstarter.internal.list.ListReader;
import dev.bloomstarter.internal.list.ListSink;
import dev.bloomstarter.internal.list.TextFileSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

import org.springframework.core.io.DefaultResourceLoader;

/** The options that say how a list is read, named as the properties of a source are. */
final class ListOptions {

	static final String STANDARD_INPUT = "-";

	@Option(names = "--format", paramLabel = "FORMAT",
			description = "lines, csv, hosts or pwned. Default: csv with a column or a delimiter, otherwise lines.")
	ListFormat.@Nullable Kind format;

	@Option(names = "--column", paramLabel = "COLUMN",
			description = "The keys' column: its header, or its number from 1.")
	@Nullable String column;

	@Option(names = "--delimiter", paramLabel = "CHARACTER",
			description = "What separates the columns, or 'tab'. Default: the file's own.")
	@Nullable String delimiter;

	@Option(names = "--comment", paramLabel = "MARKER",
			description = "What begins a comment, at the start of a line or after white space.")
	@Nullable String comment;

	@Option(names = "--charset", paramLabel = "CHARSET", description = "Default: UTF-8.")
	Charset charset = StandardCharsets.UTF_8;

	@Option(names = "--no-trim", description = "Keep the white space around each key.")
	boolean untrimmed;

	@Option(names = "--min-count", paramLabel = "COUNT", description = "With pwned, leave out hashes seen less often.")
	@Nullable Long minCount;

	@Option(names = "--max-bad-lines", paramLabel = "LIMIT",
			description = "How many lines of each file may be skipped, such as 10 or 1%%. Default: 1%% for hosts, otherwise 0.")
	@Nullable String maxBadLines;

	/** Reads a file, directory, pattern or URL, or standard input. */
	void read(String location, Map<String, String> headers, Terminal terminal, KeyConsumer sink) throws IOException {
		ListFormat shape = ListFormat.of(format, column, delimiter, comment, charset, !untrimmed, minCount,
				maxBadLines);
		sink.emptyCells = 0;
		long badLines;
		if (location.equals(STANDARD_INPUT)) {
			ListReader reader = new ListReader(shape, false);
			reader.read("(standard input)", terminal.in(), null, sink);
			badLines = reader.badLines();
		}
		else {
			TextFileSource source = new TextFileSource(SnapshotFiles.locate(location,
					(text) -> new ListLocation(text, headers, new DefaultResourceLoader())), shape);
			source.read(sink);
			source.warnings().forEach(terminal::warn);
			badLines = source.badLines();
		}
		if (badLines > 0) {
			terminal.warn("Bad lines that were skipped: " + badLines);
		}
		if (sink.emptyCells > 0) {
			terminal.warn("Rows that were skipped because their key's column is empty: " + sink.emptyCells);
		}
	}

	/** What a command does with each key. */
	abstract static class KeyConsumer implements ListSink {

		private long emptyCells;

		@Override
		public void skipEmptyCell() {
			emptyCells++;
		}

	}

}
