package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Carries what a fork measures besides time to the report. */
final class Figures {

	static final String FALSE_POSITIVE_RATE = "false-positive rate";

	static final String BITS_PER_KEY = "bits per key";

	private static final Path FILE = Path.of("figures.txt");

	private Figures() {
	}

	static void record(String name, double value) throws IOException {
		Files.writeString(FILE, name + "=" + value + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
	}

	/** Records the size and the rate of a filter that holds that many keys. */
	static void recordAccuracy(Contender filter, int keys, double rate, boolean text) throws IOException {
		// Enough probes to expect 10,000 errors, or as many as take a few seconds.
		int probes = (int) Math.min(10_000 / rate, 10_000_000);
		long errors = LongStream.range(-probes, 0)
			.filter((index) -> text ? filter.contains(Keys.email(index)) : filter.contains(Keys.number(index)))
			.count();
		record(FALSE_POSITIVE_RATE, (double) errors / probes);
		record(BITS_PER_KEY, (double) filter.bits() / keys);
	}

	/** Returns whether this fork is the one that measures accuracy, which takes time. */
	static boolean wantsAccuracy() {
		return Boolean.getBoolean("firstFork");
	}

	/** Moves all that has been recorded into the map. */
	static void drainTo(Map<String, List<Double>> figures) throws IOException {
		if (Files.exists(FILE)) {
			for (String line : Files.readAllLines(FILE)) {
				String[] parts = line.split("=", 2);
				figures.computeIfAbsent(parts[0], (name) -> new ArrayList<>()).add(Double.valueOf(parts[1]));
			}
			Files.delete(FILE);
		}
	}

}
