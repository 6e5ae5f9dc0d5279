package dev.bloomstarter.memory;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

class KeyRulesTests {

	@ParameterizedTest
	@EnumSource
	void keyIsItsText(BloomFilterType type) {
		UUID id = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");
		for (HashAlgorithm hash : HashAlgorithm.values()) {
			BloomFilter filter = Fixtures.build(type, Fixtures.sized(100, 1e-9).hash(hash));
			assertOneKey(filter, "42", 42, 42L, (short) 42, (byte) 42, BigInteger.valueOf(42), new BigDecimal("42.0"),
					new BigDecimal("4.2E+1"));
			assertOneKey(filter, "-1", -1, -1L, (short) -1, (byte) -1);
			assertOneKey(filter, "0", 0, new BigDecimal("-0.00"));
			assertOneKey(filter, "1000", 1000, new BigDecimal("1E+3"));
			assertOneKey(filter, "1.5", new BigDecimal("1.50"));
			assertOneKey(filter, "-9223372036854775808", Long.MIN_VALUE);
			assertOneKey(filter, "9223372036854775808", BigInteger.ONE.shiftLeft(63));
			assertOneKey(filter, id.toString(), id);
			assertOneKey(filter, "grüße \uD83C\uDF0D");
			assertOneKey(filter, "");
		}
	}

	@ParameterizedTest
	@EnumSource
	void typedMethodsAgreeWithEachOther(BloomFilterType type) {
		BloomFilter filter = Fixtures.build(type, 100, 1e-9);
		UUID id = new UUID(1, 2);
		filter.add(-1);
		filter.add(id);
		filter.add(utf8("bytes"));
		assertThat(filter.mightContain("-1")).isTrue();
		assertThat(filter.mightContain(Long.valueOf(-1))).isTrue();
		assertThat(filter.mightContain(id.toString())).isTrue();
		assertThat(filter.mightContain("bytes")).isTrue();
		assertThat(filter.mightContain(0xFFFF_FFFFL)).isFalse();
		assertThat(filter.mightContain(new UUID(2, 1))).isFalse();
		assertThat(filter.mightContain(utf8("byte"))).isFalse();
	}

	@ParameterizedTest
	@ValueSource(strings = { "042", "+42", "-0", "00", " 42", "42 ", "42.0", "-", "18446744073709551658", "４２" })
	void otherSpellingsOfANumberAreOtherKeys(String text) {
		BloomFilter filter = Fixtures.sized(100, 1e-9).build();
		filter.addAll(new long[] { 0, 42 });
		assertThat(filter.add(text)).isTrue();
	}

	@ParameterizedTest
	@EnumSource
	void nullAndUnsupportedTypesAreRefusedWithoutShowingTheKey(BloomFilterType type) {
		BloomFilter filter = Fixtures.build(type, 100, 0.01);
		for (Object key : Arrays.asList(null, 4.2, 4.2f, 'x', true, List.of("secret"), new char[1], new AtomicLong())) {
			assertThatIllegalArgumentException().isThrownBy(() -> filter.add(key))
				.withMessageContaining((key != null) ? key.getClass().getName() : "null")
				.withMessageNotContaining("secret");
			assertThatIllegalArgumentException().isThrownBy(() -> filter.mightContain(key));
		}
		assertThatIllegalArgumentException().isThrownBy(() -> filter.add((String) null));
		assertThatIllegalArgumentException().isThrownBy(() -> filter.add((byte[]) null));
		assertThatIllegalArgumentException().isThrownBy(() -> filter.mightContain((String) null));
		assertThatIllegalArgumentException().isThrownBy(() -> filter.mightContain((UUID) null));
		assertThatIllegalArgumentException().isThrownBy(() -> filter.add(new BigDecimal("1E+999999999")))
			.withMessageContaining("scale");
		assertThat(filter.stats().fillRatio()).isZero();
	}

	@ParameterizedTest
	@EnumSource
	void ignoreCaseFoldsBothSidesAndSurvivesASnapshot(BloomFilterType type) throws IOException {
		BloomFilter filter = Fixtures.build(type, Fixtures.sized(100, 1e-9).ignoreCase(true));
		byte[] bytes = utf8("ROOT");
		filter.addAll(List.of("Admin", bytes, "Straße", "ΟΔΟΣ"));
		assertThat(bytes).as("the caller's array").isEqualTo(utf8("ROOT"));
		for (BloomFilter each : List.of(filter, Fixtures.restore(filter, new ManualClock()))) {
			assertThat(each.mightContainEach(List.of("ADMIN", utf8("aDmIn"), "root", "STRASSE", "οδος")))
				.containsOnly(true);
			assertThat(each.mightContainEach(List.of("Admin ", "Ädmin", "Strase"))).containsOnly(false);
		}
	}

	@Test
	void caseMattersByDefault() {
		BloomFilter filter = Fixtures.sized(100, 1e-9).build();
		filter.add("Admin");
		assertThat(filter.mightContain("admin")).isFalse();
	}

	@Test
	void ignoreCaseIgnoresTheDefaultLocale() {
		BloomFilter filter = Fixtures.sized(100, 1e-9).ignoreCase(true).build();
		filter.addAll(List.of("title", "ìtalia"));
		Locale before = Locale.getDefault();
		try {
			for (String language : List.of("tr", "lt")) {
				Locale.setDefault(Locale.forLanguageTag(language));
				assertThat(filter.mightContainEach(List.of("TITLE", "ÌTALIA"))).containsOnly(true);
			}
		}
		finally {
			Locale.setDefault(before);
		}
	}

	private static void assertOneKey(BloomFilter filter, String text, Object... otherForms) {
		List<Object> forms = new ArrayList<>(List.of(otherForms));
		forms.addAll(List.of(utf8(text), CharBuffer.wrap(text)));
		assertThat(filter.mightContainEach(forms)).as(text).containsOnly(false);
		assertThat(filter.add(text)).isTrue();
		assertThat(forms).as(text).allMatch(filter::mightContain).noneMatch(filter::add);
	}

	private static byte[] utf8(String text) {
		return text.getBytes(StandardCharsets.UTF_8);
	}

}
