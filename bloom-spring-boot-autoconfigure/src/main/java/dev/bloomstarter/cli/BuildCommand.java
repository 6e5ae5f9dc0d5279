package dev.bloomstarter.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.http.RequestHeaders;
import dev.bloomstarter.internal.list.ListFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import org.springframework.util.StringUtils;

/** Builds a snapshot from lists. */
@Command(name = "build", description = "Builds a snapshot from lists, or from standard input.")
final class BuildCommand implements Callable<Integer> {

	@Option(names = { "-o", "--output" }, required = true, paramLabel = "FILE", description = "The snapshot to write.")
	Path file = Path.of("");

	@Mixin
	ListOptions lists = new ListOptions();

	@Option(names = { "-H", "--header" }, paramLabel = "HEADER",
			description = "'Name: value' for the request of each URL, or @FILE with one on each line.")
	List<String> headerLines = List.of();

	@Mixin
	FilterOptions options = new FilterOptions();

	@Option(names = { "-q", "--quiet" }, description = "Show warnings and errors only.")
	boolean quiet;

	@Parameters(paramLabel = "LIST",
			description = "A file, directory, pattern or URL, or - for standard input, the default.")
	List<String> locations = List.of(ListOptions.STANDARD_INPUT);

	private final Terminal terminal;

	private long keys;

	BuildCommand(Terminal terminal) {
		this.terminal = terminal;
	}

	@Override
	public Integer call() throws IOException {
		options.check();
		// A hash is the same in either case, and applications spell it in both.
		options.ignoreCase |= lists.format == ListFormat.Kind.PWNED;
		try (Output output = new Output(file)) {
			Long capacity = options.expectedInsertions;
			BloomFilter filter = (capacity != null) ? build(capacity) : countAndBuild(output.directory());
			String written = output.write(filter, "Raise --expected-insertions, or leave it out.");
			report(String.format(Locale.ROOT, "Wrote %,d keys to %s", keys, written));
		}
		return 0;
	}

	private BloomFilter build(long capacity) throws IOException {
		HashedBloomFilter filter = options.build(capacity);
		read(HashSink.into(filter)::accept);
		return filter;
	}

	private BloomFilter countAndBuild(Path directory) throws IOException {
		try (HashSpool spool = new HashSpool(directory, options.hash)) {
			read(spool::write);
			if (keys == 0) {
				throw new IOException(
						"Nothing was written: the lists have no key. For an empty filter, give --expected-insertions.");
			}
			report(String.format(Locale.ROOT, "Counted %,d keys", keys));
			HashedBloomFilter filter = options.build(keys);
			spool.replay(HashSink.into(filter));
			return filter;
		}
	}

	private void read(Consumer<HashRun> target) throws IOException {
		Map<String, String> headers = headers();
		try (KeyPipeline pipeline = new KeyPipeline(options.hasher(), target, this::report)) {
			for (String location : locations) {
				lists.read(location, headers, terminal, pipeline);
			}
			keys = pipeline.finish();
		}
	}

	private Map<String, String> headers() throws IOException {
		Map<String, String> headers = new HashMap<>();
		for (String given : headerLines) {
			String text = given.startsWith("@") ? Files.readString(Path.of(given.substring(1))) : given;
			for (String line : text.lines().filter(StringUtils::hasText).toList()) {
				String[] parts = line.split(":", 2);
				if (parts.length < 2) {
					throw new InvalidSettingException("header", "has no colon", "Give it as 'Name: value'.");
				}
				headers.put(parts[0], parts[1]);
			}
		}
		return RequestHeaders.checked(headers);
	}

	private void report(String progress) {
		if (!quiet) {
			terminal.report(progress);
		}
	}

}
