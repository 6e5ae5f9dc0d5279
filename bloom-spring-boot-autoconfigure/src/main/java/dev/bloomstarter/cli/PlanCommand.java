package dev.bloomstarter.cli;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;

import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.hash.Sizing;
import dev.bloomstarter.memory.BloomFilterBuilder;
import dev.bloomstarter.memory.BloomFilters;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Works out a filter's size, which may be more than this JVM's heap. */
@Command(name = "plan", description = "Prints the memory that a filter takes, for a capacity and a rate.")
final class PlanCommand implements Callable<Integer> {

	// What the JVM and the reading of a list need beside the filter.
	private static final long WORKING_BYTES = 24 << 20;

	@Option(names = { "-n", "--expected-insertions" }, required = true, paramLabel = "KEYS",
			description = "The capacity.")
	long keys;

	@Option(names = { "-p", "--false-positive-probability" }, paramLabel = "RATE", description = "Default: 0.01.")
	double rate = BloomFilterBuilder.DEFAULT_FALSE_POSITIVE_PROBABILITY;

	@Option(names = "--counter-bits", paramLabel = "BITS",
			description = "4, 8 or 16, for a counting filter. Default: a standard filter.")
	@Nullable Integer counterBits;

	@Option(names = "--hash", paramLabel = "HASH",
			description = "xxh3, xxh128, xxh64, murmur3 or sha256. Default: xxh3.")
	HashAlgorithm hash = HashAlgorithm.XXH3;

	@Option(names = "--json", description = "Print one JSON object.")
	boolean json;

	private final Terminal terminal;

	PlanCommand(Terminal terminal) {
		this.terminal = terminal;
	}

	@Override
	public Integer call() {
		// The builder checks each value, but would refuse a filter that does not fit
		// here.
		BloomFilterBuilder checks = BloomFilters.builder().expectedInsertions(keys).falsePositiveProbability(rate);
		Optional.ofNullable(counterBits).ifPresent(checks::counterBits);
		int cellBits = Objects.requireNonNullElse(counterBits, 1);
		long bytes = Sizing.forRate(keys, rate, hash, Layout.MAX_WORDS / cellBits).bytes(cellBits);
		new Facts().add("expectedInsertions", keys)
			.add("falsePositiveProbability", rate)
			.add("memoryBytes", bytes)
			.add("bitsPerKey", 8.0 * (double) bytes / (double) keys)
			.add("heapToBuildBytes", bytes + Math.max(bytes / 4, WORKING_BYTES))
			.print(terminal.out(), json);
		return 0;
	}

}
