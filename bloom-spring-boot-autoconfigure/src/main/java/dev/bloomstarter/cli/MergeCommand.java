package dev.bloomstarter.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

import dev.bloomstarter.BloomFilter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Merges snapshots into one that has all their keys. */
@Command(name = "merge", description = "Merges snapshots that were built with the same size and settings.")
final class MergeCommand implements Callable<Integer> {

	@Option(names = { "-o", "--output" }, required = true, paramLabel = "FILE",
			description = "The snapshot to write, which may be one of those given.")
	Path file = Path.of("");

	@Parameters(arity = "2..*", paramLabel = "SNAPSHOT", description = "A file or URL.")
	List<String> snapshots = List.of();

	private final Terminal terminal;

	MergeCommand(Terminal terminal) {
		this.terminal = terminal;
	}

	@Override
	public Integer call() throws IOException {
		try (Output output = new Output(file)) {
			BloomFilter merged = SnapshotFiles.load(snapshots.get(0)).filter();
			for (String other : snapshots.subList(1, snapshots.size())) {
				try {
					merged.merge(SnapshotFiles.load(other).filter());
				}
				catch (IllegalArgumentException | UnsupportedOperationException ex) {
					throw SnapshotFiles.failure(other, "it cannot be merged into the first. " + ex.getMessage());
				}
			}
			terminal
				.report("Wrote " + output.write(merged, "Build each with --expected-insertions for the keys of all."));
		}
		return 0;
	}

}
