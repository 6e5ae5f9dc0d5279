package dev.bloomstarter.cli;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.memory.BloomFilterBuilder;
import dev.bloomstarter.memory.BloomFilters;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

import org.springframework.util.unit.DataSize;

/** The options that shape a filter, named as its properties are. */
final class FilterOptions {

	@Option(names = { "-n", "--expected-insertions" }, paramLabel = "KEYS",
			description = "The capacity. Default: the number of keys in the lists.")
	@Nullable Long expectedInsertions;

	@Option(names = { "-p", "--false-positive-probability" }, paramLabel = "RATE", description = "Default: 0.01.")
	@Nullable Double rate;

	@Option(names = "--memory", paramLabel = "SIZE", description = "The size in place of the rate, such as 64MB.")
	@Nullable String memory;

	@Option(names = "--type", paramLabel = "TYPE", description = "standard, counting or scalable. Default: standard.")
	Type type = Type.STANDARD;

	@Option(names = "--counter-bits", paramLabel = "BITS",
			description = "4, 8 or 16, for a counting filter. Default: 4.")
	@Nullable Integer counterBits;

	@Option(names = "--hash", paramLabel = "HASH",
			description = "xxh3, xxh128, xxh64, murmur3 or sha256. Default: xxh3.")
	HashAlgorithm hash = HashAlgorithm.XXH3;

	@Option(names = "--hash-seed", paramLabel = "NUMBER", description = "Default: 0.")
	long seed;

	@Option(names = "--ignore-case", description = "Keys that differ only in letter case are one key.")
	boolean ignoreCase;

	@Option(names = "--ignore-accents", description = "Likewise for accents.")
	boolean ignoreAccents;

	@Option(names = "--ignore-trailing-spaces", description = "Likewise for spaces at the end.")
	boolean ignoreTrailingSpaces;

	/** Refuses what is wrong at any size, before a long list is read. */
	void check() {
		if (counterBits != null && type != Type.COUNTING) {
			throw new InvalidSettingException("counterBits", "has no effect on this type of filter",
					"Set --type to counting, or leave it out.");
		}
		builder(1).memoryBytesFor(BloomFilterType.STANDARD);
	}

	KeyHasher hasher() {
		Map<Fold, Boolean> folds = Map.of(Fold.CASE, ignoreCase, Fold.ACCENTS, ignoreAccents, Fold.TRAILING_SPACES,
				ignoreTrailingSpaces);
		return new KeyHasher(hash, seed,
				Stream.of(Fold.values()).filter((fold) -> folds.getOrDefault(fold, false)).collect(Collectors.toSet()));
	}

	HashedBloomFilter build(long keys) {
		BloomFilterBuilder builder = builder(keys);
		return (HashedBloomFilter) switch (type) {
			case STANDARD -> builder.build();
			case COUNTING -> builder.buildCounting();
			case SCALABLE -> builder.buildScalable();
		};
	}

	private BloomFilterBuilder builder(long keys) {
		BloomFilterBuilder builder = BloomFilters.builder()
			.expectedInsertions(keys)
			.hash(hash)
			.hashSeed(seed)
			.ignoreCase(ignoreCase)
			.ignoreAccents(ignoreAccents)
			.ignoreTrailingSpaces(ignoreTrailingSpaces);
		Optional.ofNullable(rate).ifPresent(builder::falsePositiveProbability);
		Optional.ofNullable(memory).map(FilterOptions::bytes).ifPresent(builder::memoryBytes);
		Optional.ofNullable(counterBits).ifPresent(builder::counterBits);
		return builder;
	}

	private static long bytes(String size) {
		try {
			return DataSize.parse(size).toBytes();
		}
		catch (IllegalArgumentException ex) {
			throw new InvalidSettingException("memory", "is " + size, "Give a size such as 64MB.");
		}
	}

	/** A windowed filter would forget its list. */
	enum Type {

		STANDARD, COUNTING, SCALABLE

	}

}
