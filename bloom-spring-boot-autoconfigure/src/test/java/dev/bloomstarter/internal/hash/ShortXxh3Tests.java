package dev.bloomstarter.internal.hash;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.UUID;

import dev.bloomstarter.HashAlgorithm;
import net.openhft.hashing.LongHashFunction;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

/** Holds the short cuts against the hashing library, which wrote every stored filter. */
class ShortXxh3Tests {

	private static final LongHashFunction LIBRARY = LongHashFunction.xx3();

	private final KeyHasher plain = new KeyHasher(HashAlgorithm.XXH3, 0, Set.of());

	private final KeyHasher ignoringCase = new KeyHasher(HashAlgorithm.XXH3, 0, Set.of(Fold.CASE));

	private final Random random = new Random(1);

	@Test
	void bytesOfEveryLength() {
		for (int round = 0; round < 20_000; round++) {
			byte[] bytes = new byte[5 + round % 140];
			random.nextBytes(bytes);
			assertThat(plain.hash(bytes)).isEqualTo(LIBRARY.hashBytes(bytes));
		}
	}

	@Test
	void asciiOfEveryLengthInEitherCase() {
		for (int round = 0; round < 20_000; round++) {
			String text = new String(random.ints(8 + round % 140, 0, 128).toArray(), 0, 8 + round % 140);
			assertThat(plain.hash(text)).isEqualTo(library(text));
			assertThat(ignoringCase.hash(text)).isEqualTo(library(text.toLowerCase(Locale.ROOT)));
		}
	}

	@Test
	void otherTextKeepsItsRules() {
		assertThat(ignoringCase.hash("GRÜSSE AUS KÖLN")).isEqualTo(library("grüsse aus köln"));
		assertThat(ignoringCase.hash("A LONE \uD800 HALF")).isEqualTo(library("a lone ? half"));
		assertThat(plain.hash("Grüße aus Köln")).isEqualTo(library("Grüße aus Köln"));
		assertThat(ignoringCase.hash("-123456789012")).isEqualTo(plain.hash(-123456789012L));
	}

	@Test
	void aUuidIsItsText() {
		for (int round = 0; round < 20_000; round++) {
			UUID id = (round < 2) ? new UUID(-round, -round) : new UUID(random.nextLong(), random.nextLong());
			assertThat(plain.hashAny(id)).isEqualTo(ignoringCase.hashAny(id)).isEqualTo(library(id.toString()));
		}
	}

	private static long library(String text) {
		return LIBRARY.hashBytes(text.getBytes(StandardCharsets.UTF_8));
	}

}
