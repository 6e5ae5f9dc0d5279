package dev.bloomstarter.internal.format;

import java.time.Duration;
import java.util.Set;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.internal.hash.Fold;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class FilterSpecTests {

	private final FilterSpec spec = new FilterSpec(BloomFilterType.WINDOWED, HashAlgorithm.XXH3, 0, Set.of(), 1_000,
			0.05, 0, 1, Duration.ofMinutes(1));

	@Test
	void equalSpecsHaveNoDifferences() {
		assertThat(spec.identityDifferences("here", spec.withSizing(1_000, 0.05), "there")).isEmpty();
		assertThat(spec.sizingDifferences("here", spec.withSizing(1_000, 0.05), "there")).isEmpty();
	}

	@Test
	void smallChangeOfTheRateIsShownWithBothValues() {
		FilterSpec other = spec.withSizing(1_000, 0.045);
		assertThat(spec.identityDifferences("here", other, "there")).isEmpty();
		assertThat(spec.sizingDifferences("here", other, "there"))
			.containsExactly("false-positive-probability is 0.05 in here and 0.045 in there");
	}

	@Test
	void changesOfIdentityAreNamedWithoutTheSeed() {
		FilterSpec other = new FilterSpec(BloomFilterType.WINDOWED, HashAlgorithm.SHA256, 987654321, Set.of(Fold.CASE),
				1_000, 0.05, 0, 1, Duration.ofMinutes(2));
		assertThat(spec.identityDifferences("here", other, "there")).containsExactly(
				"hash is xxh3 in here and sha256 in there", "hash-seed differs",
				"ignore-case is false in here and true in there", "window is PT1M in here and PT2M in there");
		assertThat(other.toString()).doesNotContain("987654321");
	}

}
