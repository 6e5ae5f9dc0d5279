package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.bloomstarter.memory.BloomFilters;
import org.apache.commons.collections4.bloomfilter.Shape;
import org.apache.commons.collections4.bloomfilter.SimpleBloomFilter;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;

/** Makes a {@link Contender} from its name. */
final class Contenders {

	static final String OURS = "ours";

	/** Ours, in a JVM that has used every type and hash. */
	static final String MIXED = "ours mixed";

	static final String GUAVA = "Guava";

	static final String DATASKETCHES = "DataSketches";

	static final String COMMONS = "Commons";

	static final String BLOCKED = "BlockedBloom";

	static final double RATE = 0.01;

	private static boolean mixed;

	private Contenders() {
	}

	static Contender empty(String name, int capacity, double rate, boolean text) {
		prepare(name);
		Optional<SetUp> setUp = SetUp.named(name);
		if (setUp.isPresent()) {
			return new Ours(SetUp.filterOf(setUp.get().start()));
		}
		return switch (name) {
			case OURS, MIXED ->
				new Ours(BloomFilters.builder().expectedInsertions(capacity).falsePositiveProbability(rate).build());
			case GUAVA -> text
					? new Peers.GuavaText(
							BloomFilter.create(Funnels.stringFunnel(StandardCharsets.UTF_8), capacity, rate))
					: new Peers.GuavaNumbers(BloomFilter.create(Funnels.longFunnel(), capacity, rate));
			case DATASKETCHES -> new Peers.DataSketches(BloomFilterBuilder.createByAccuracy(capacity, rate));
			case COMMONS -> new Peers.Commons(new SimpleBloomFilter(Shape.fromNP(capacity, rate)));
			case BLOCKED -> new Peers.Blocked(capacity);
			default -> throw new IllegalArgumentException("No contender is called " + name);
		};
	}

	/** Returns a filter with that many numbers, from a file if the library can save. */
	static Contender large(String name, int capacity, int keys) throws IOException {
		return name.equals(BLOCKED) ? empty(name, capacity, RATE, false).fill(keys)
				: load(name, snapshot(name, capacity, keys));
	}

	/**
	 * Returns a snapshot that later forks and runs use again: a fill can take a minute.
	 */
	static Path snapshot(String name, int capacity, int keys) throws IOException {
		Path file = Path.of((name.equals(GUAVA) ? GUAVA : OURS) + "-" + capacity + "-" + keys + ".bin");
		saveOnce(file, () -> empty(name, capacity, RATE, false).fill(keys));
		return file;
	}

	private static void saveOnce(Path file, Supplier<Contender> filled) throws IOException {
		if (!Files.exists(file)) {
			Path partial = Path.of(file + ".partial");
			try (OutputStream out = Files.newOutputStream(partial)) {
				filled.get().save(out);
			}
			Files.move(partial, file);
		}
	}

	/** Returns a full filter of that many addresses, from such a snapshot. */
	static Contender largeText(String name, int keys) throws IOException {
		Path file = Path.of((name.equals(GUAVA) ? GUAVA : OURS) + "-emails-" + keys + ".bin");
		saveOnce(file, () -> empty(name, keys, RATE, true).fillWithEmails(keys));
		return name.equals(GUAVA) ? Peers.GuavaText.load(file) : load(name, file);
	}

	static Contender load(String name, Path file) throws IOException {
		prepare(name);
		return name.equals(GUAVA) ? Peers.GuavaNumbers.load(file) : new Ours(BloomFilters.load(file));
	}

	/** A bean is always measured in a JVM that has used every type, hash and set-up. */
	static void prepare(String name) {
		boolean bean = SetUp.named(name).isPresent();
		if ((bean || name.equals(MIXED)) && !mixed) {
			mixed = true;
			Ours.mixProfiles();
			if (bean) {
				SetUp.mixProfiles();
			}
		}
	}

}
