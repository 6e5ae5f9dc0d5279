package dev.bloomstarter.internal.hash;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;

import org.jspecify.annotations.Nullable;

/** The text of keys that are not already text or bytes. */
final class KeyText {

	// Without a limit, the BigDecimal 1E+999999999 would spell out a gigabyte of zeros.
	private static final int MAX_SCALE = 1000;

	private KeyText() {
	}

	static String of(@Nullable Object key) {
		if (key instanceof CharSequence || key instanceof UUID || key instanceof BigInteger || key instanceof Short
				|| key instanceof Byte) {
			return key.toString();
		}
		if (key instanceof BigDecimal decimal) {
			if (Math.abs((long) decimal.scale()) > MAX_SCALE) {
				throw new IllegalArgumentException(
						"The scale of a BigDecimal key must be within " + MAX_SCALE + " of 0");
			}
			return decimal.stripTrailingZeros().toPlainString();
		}
		throw refusal(key);
	}

	static IllegalArgumentException refusal(@Nullable Object key) {
		return new IllegalArgumentException(
				"A key cannot be " + ((key != null) ? "a " + key.getClass().getName() : "null")
						+ ". Use text, a whole number, a BigDecimal, a UUID or a byte[].");
	}

}
