package dev.bloomstarter.internal.source;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * A place in a source's history. A read from it gives every key committed since it was
 * taken.
 *
 * @param value an {@link Instant} by a clock, or else what {@code source.cursor-sql} gave
 */
public record Cursor(Object value) {

	static final int MAX_TEXT_LENGTH = 200;

	private static final Pattern DIGITS = Pattern.compile("-?\\d+");

	/** Reads what {@link #toText} wrote, or returns {@code null} if it is damaged. */
	public static @Nullable Cursor parse(String text) {
		try {
			String[] parts = text.split(":", 2);
			String value = URLDecoder.decode(parts[parts.length - 1], StandardCharsets.UTF_8);
			return switch (parts[0]) {
				case "Instant" -> new Cursor(Instant.parse(value));
				case "OffsetDateTime" -> new Cursor(OffsetDateTime.parse(value));
				case "LocalDateTime" -> new Cursor(LocalDateTime.parse(value));
				case "BigDecimal" -> new Cursor(new BigDecimal(value));
				case "String" -> new Cursor(value);
				default -> null;
			};
		}
		catch (IllegalArgumentException | DateTimeException ex) {
			return null;
		}
	}

	public String toText() {
		return value.getClass().getSimpleName() + ":" + URLEncoder.encode(value.toString(), StandardCharsets.UTF_8);
	}

	/**
	 * Returns whether the source's history has gone back, as after a restore from a
	 * backup.
	 */
	@SuppressWarnings("unchecked")
	public boolean isBehind(Cursor earlier) {
		if (value instanceof String text && earlier.value instanceof String other) {
			if (DIGITS.matcher(text).matches() && DIGITS.matcher(other).matches()) {
				return new BigInteger(text).compareTo(new BigInteger(other)) < 0;
			}
			// Only the database knows the order of other texts that differ in length.
			return text.length() == other.length() && text.compareTo(other) < 0;
		}
		return value.getClass() != earlier.value.getClass()
				|| ((Comparable<Object>) value).compareTo(earlier.value) < 0;
	}

	// It may be taken from a key's column.
	@Override
	public String toString() {
		return "Cursor";
	}

}
