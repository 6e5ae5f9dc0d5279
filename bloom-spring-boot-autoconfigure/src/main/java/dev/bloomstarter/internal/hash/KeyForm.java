package dev.bloomstarter.internal.hash;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * How a column spells its keys. A database converts a parameter to that, so a key that a
 * filter misses is looked up once more in this form.
 */
public enum KeyForm {

	/** Nothing is converted. */
	AS_GIVEN,

	/** Numbers, which text such as "007" finds too. */
	NUMBER,

	/** UUIDs, which text finds in either letter case, with or without hyphens. */
	UUID_TEXT,

	/** Bytes, which may be those of a UUID. */
	BYTES;

	private static final Pattern UUID_PUNCTUATION = Pattern.compile("[-{}]");

	private static final Pattern UUID_DIGITS = Pattern.compile("\\p{XDigit}{32}");

	// MySQL takes as much of a text as is a number, and 0 if that is nothing.
	private static final Pattern LEADING_NUMBER = Pattern
		.compile("\\s*+([-+]?)0*([0-9]{1,100}(?:\\.[0-9]{0,100})?|\\.[0-9]{1,100})([eE][-+]?[0-9]{1,2})?");

	/** Returns the key that the column would compare, if that may be another. */
	public @Nullable Object convert(Object key) {
		return switch (this) {
			case AS_GIVEN -> null;
			case NUMBER -> (key instanceof CharSequence text) ? number(text) : null;
			case UUID_TEXT -> (key instanceof CharSequence text) ? uuid(text) : null;
			case BYTES -> bytes((key instanceof CharSequence text) ? uuid(text) : key);
		};
	}

	private static BigDecimal number(CharSequence text) {
		Matcher number = LEADING_NUMBER.matcher(text);
		return number.lookingAt()
				? new BigDecimal(number.group(1) + number.group(2) + Objects.toString(number.group(3), ""))
				: BigDecimal.ZERO;
	}

	private static @Nullable UUID uuid(CharSequence text) {
		String digits = UUID_PUNCTUATION.matcher(text).replaceAll("");
		return UUID_DIGITS.matcher(digits).matches()
				? new UUID(HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32))
				: null;
	}

	private static byte @Nullable [] bytes(@Nullable Object key) {
		return (key instanceof UUID id) ? ByteBuffer.allocate(2 * Long.BYTES)
			.putLong(id.getMostSignificantBits())
			.putLong(id.getLeastSignificantBits())
			.array() : null;
	}

}
