package dev.bloomstarter.internal.format;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.hash.KeyRules;

/**
 * What a filter was asked to be. Equal specs give filters that put keys in equal places.
 *
 * @param folds the differences between texts that do not make another key
 * @param rate the false-positive probability, or 0 while it is still to be worked out
 * from the memory
 * @param memoryBytes the size that was asked for in place of a rate, or 0
 * @param cellBits the counter width, or 1
 * @param window how long a windowed filter remembers, or zero
 */
public record FilterSpec(BloomFilterType type, HashAlgorithm hash, long seed, Set<Fold> folds, long expectedInsertions,
		double rate, long memoryBytes, int cellBits, Duration window) {

	public FilterSpec {
		folds = Set.copyOf(folds);
	}

	public FilterSpec withSizing(long expectedInsertions, double rate) {
		return new FilterSpec(type, hash, seed, folds, expectedInsertions, rate, memoryBytes, cellBits, window);
	}

	public FilterSpec withFolds(Set<Fold> other) {
		return new FilterSpec(type, hash, seed, other, expectedInsertions, rate, memoryBytes, cellBits, window);
	}

	public KeyRules keyRules() {
		return new KeyRules(hash, seed, folds);
	}

	public KeyHasher hasher() {
		return new KeyHasher(hash, seed, folds);
	}

	/** Names the differences that change what a key is, or for how long it is kept. */
	public List<String> identityDifferences(String label, FilterSpec other, String otherLabel) {
		Differences found = new Differences(label, otherLabel);
		found.compare("type", name(type), name(other.type));
		found.compare("hash", name(hash), name(other.hash));
		if (seed != other.seed) {
			// The seed may be a secret.
			found.texts.add("hash-seed differs");
		}
		for (Fold fold : Fold.values()) {
			found.compare(fold.setting(), folds.contains(fold), other.folds.contains(fold));
		}
		if (type == other.type) {
			found.compare("window", window, other.window);
		}
		return found.texts;
	}

	/** Names the differences that change only the size. */
	public List<String> sizingDifferences(String label, FilterSpec other, String otherLabel) {
		Differences found = new Differences(label, otherLabel);
		found.compare("expected-insertions", expectedInsertions, other.expectedInsertions);
		if (memoryBytes == 0 && other.memoryBytes == 0) {
			found.compare("false-positive-probability", rate, other.rate);
		}
		else {
			found.compare("memory", memoryText(), other.memoryText());
		}
		if (type == other.type) {
			found.compare("counter-bits", cellBits, other.cellBits);
		}
		return found.texts;
	}

	/** Returns a type's or an algorithm's name as it is written in settings. */
	public static String name(Enum<?> value) {
		return value.name().toLowerCase(Locale.ROOT);
	}

	private String memoryText() {
		return (memoryBytes > 0) ? memoryBytes + " bytes" : "set by a rate of " + rate;
	}

	// Leaves the seed out.
	@Override
	public String toString() {
		return name(type) + " filter for " + expectedInsertions + " keys";
	}

	private static final class Differences {

		private final List<String> texts = new ArrayList<>();

		private final String label;

		private final String otherLabel;

		Differences(String label, String otherLabel) {
			this.label = label;
			this.otherLabel = otherLabel;
		}

		void compare(String setting, Object value, Object otherValue) {
			if (!value.equals(otherValue)) {
				texts.add(setting + " is " + value + " in " + label + " and " + otherValue + " in " + otherLabel);
			}
		}

	}

}
