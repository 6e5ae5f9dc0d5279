package dev.bloomstarter.internal.settings;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/** The ids of filters that are made from templates, which are users' text. */
public final class FilterIds {

	/** Parts a template's name from an id. No configured name has it. */
	public static final char SEPARATOR = '.';

	private static final int MAX_LENGTH = 512;

	// What means the same to every file system and in every URL.
	private static final Pattern PLAIN = Pattern.compile("[a-z0-9_-]{1,64}");

	private static final Pattern NOT_PLAIN = Pattern.compile("[^a-z0-9_-]+");

	// An id goes into the log, and half a surrogate pair has no bytes of its own.
	private static final Pattern NOT_TEXT = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]");

	private static final int HINT_LENGTH = 24;

	private static final int DIGEST_BYTES = 16;

	private FilterIds() {
	}

	public static void check(String template, @Nullable String id) {
		if (id == null || id.isEmpty()) {
			throw refusal(template, (id == null) ? "is null" : "is empty");
		}
		if (id.length() > MAX_LENGTH) {
			throw refusal(template, "has " + id.length() + " characters");
		}
		if (NOT_TEXT.matcher(id).find()) {
			throw refusal(template, "has a control character or half a surrogate pair");
		}
	}

	private static IllegalArgumentException refusal(String template, String problem) {
		return new IllegalArgumentException("An id for the Bloom filter template '" + template + "' " + problem
				+ ". Give 1 to " + MAX_LENGTH + " characters of text.");
	}

	/**
	 * Returns what <code>{name}</code> stands for in a location: a text of this filter
	 * alone, even where letter case is ignored. Stored data is found by it, so it must
	 * never change.
	 */
	public static String storedName(String template, String id) {
		if (PLAIN.matcher(id).matches()) {
			return template + SEPARATOR + id;
		}
		String hint = NOT_PLAIN.matcher(id).replaceAll((other) -> other.group().replaceAll("[^A-Z]+", "_"));
		return unusedStoredName(template,
				hint.substring(0, Math.min(hint.length(), HINT_LENGTH)).toLowerCase(Locale.ROOT))
				+ HexFormat.of().formatHex(sha256(id), 0, DIGEST_BYTES);
	}

	/** Returns a text like those, which is no filter's. */
	public static String unusedStoredName(String template, String hint) {
		return template + SEPARATOR + hint + "~";
	}

	private static byte[] sha256(String id) {
		try {
			return MessageDigest.getInstance("SHA-256").digest(id.getBytes(StandardCharsets.UTF_8));
		}
		catch (NoSuchAlgorithmException ex) {
			throw new IllegalStateException(ex);
		}
	}

}
