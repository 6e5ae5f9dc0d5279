package dev.bloomstarter.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

import dev.bloomstarter.BloomFilter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Asks a snapshot about keys, as grep asks a file. */
@Command(name = "check", description = { "Prints the keys that a snapshot may hold.",
		"Exits with 0 if there was one, with 1 if there was none, and with 2 after an error." })
final class CheckCommand implements Callable<Integer> {

	@Parameters(index = "0", paramLabel = "SNAPSHOT", description = "A file or URL.")
	String snapshot = "";

	@Parameters(index = "1..*", paramLabel = "KEY",
			description = "Default: the list on standard input. Put -- before a key that begins with a dash.")
	List<String> keys = List.of();

	@Option(names = { "-v", "--invert-match" }, description = "Select the keys that are certainly absent.")
	boolean inverted;

	@Option(names = { "-c", "--count" }, description = "Print only how many keys were selected.")
	boolean counting;

	@Option(names = { "-q", "--quiet" }, description = "Print nothing.")
	boolean quiet;

	@Mixin
	ListOptions lists = new ListOptions();

	private final Terminal terminal;

	private long selected;

	CheckCommand(Terminal terminal) {
		this.terminal = terminal;
	}

	@Override
	public Integer call() throws IOException {
		// The JVM replaces bytes that it cannot decode, so the key would read as absent.
		if (keys.stream().anyMatch((key) -> key.contains("\uFFFD"))) {
			throw new IOException("A key has characters that this locale cannot pass to Java."
					+ " Set LC_ALL=C.UTF-8, or give the keys on standard input.");
		}
		BloomFilter filter = SnapshotFiles.load(snapshot).filter();
		if (keys.isEmpty()) {
			lists.read(ListOptions.STANDARD_INPUT, Map.of(), terminal, new ListOptions.KeyConsumer() {
				@Override
				public void add(String key) {
					check(filter, key);
				}

				// Empty input counts as no match, not as an error.
				@Override
				public boolean acceptsEmptyList() {
					return true;
				}
			});
		}
		keys.forEach((key) -> check(filter, key));
		if (counting && !quiet) {
			terminal.out().println(selected);
		}
		return (selected > 0) ? 0 : 1;
	}

	private void check(BloomFilter filter, String key) {
		if (filter.mightContain(key) != inverted) {
			selected++;
			if (!quiet && !counting) {
				terminal.out().println(key);
			}
		}
	}

}
