package dev.bloomstarter.internal.hash;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

import static org.assertj.core.api.Assertions.assertThat;

class DecimalTextTests {

	@Property(tries = 3_000, seed = "1")
	void recognisesExactlyWhatLongToStringWrites(@ForAll("texts") String text) {
		byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
		boolean canonical = text.matches("0|-?[1-9][0-9]*") && new BigInteger(text).bitLength() < Long.SIZE;
		assertThat(DecimalText.isLong(bytes)).isEqualTo(canonical);
		if (canonical) {
			assertThat(DecimalText.toLong(bytes)).isEqualTo(Long.parseLong(text));
		}
	}

	@Provide
	Arbitrary<String> texts() {
		Arbitrary<String> nearALimit = Arbitraries
			.of(BigInteger.TWO.pow(63), BigInteger.TWO.pow(64), BigInteger.TEN.pow(19))
			.flatMap(
					(limit) -> Arbitraries.integers().between(-2, 2).map((step) -> limit.add(BigInteger.valueOf(step))))
			.flatMap((number) -> Arbitraries.of(number.toString(), number.negate().toString()));
		return Arbitraries.oneOf(nearALimit, Arbitraries.longs().map(String::valueOf),
				Arbitraries.strings().numeric().ofMaxLength(21),
				Arbitraries.strings().withChars("-+019/: é").ofMaxLength(4));
	}

}
