package dev.bloomstarter.sample;

import java.util.Locale;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** An email address as a client sent it. */
record Address(@Nullable String email) {

	private static final int MAX_LENGTH = 254;

	private static final Pattern SHAPE = Pattern.compile("[^@\\s\\p{C}]+@[^@\\s\\p{C}]+");

	/** Returns the one spelling that both the database and the filters get. */
	String normalized() {
		String normalized = TypedText.trimmed(email).toLowerCase(Locale.ROOT);
		if (normalized.length() > MAX_LENGTH || !SHAPE.matcher(normalized).matches()) {
			throw new ResponseStatusException(HttpStatus.BAD_REQUEST,
					"email must look like name@example.com and have at most " + MAX_LENGTH + " characters");
		}
		return normalized;
	}

}
