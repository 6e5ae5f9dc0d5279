package dev.bloomstarter.internal.support;

import java.io.IOException;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** Keeps the credentials that a location may hold out of messages. */
public final class Secrets {

	// An @ after a ? may end a password or be part of a parameter, so all of it goes.
	private static final Pattern AMBIGUOUS = Pattern.compile("://[^\\s?;]*[?;]\\S*@\\S*");

	private static final Pattern USER_INFO = Pattern.compile("://\\S*@");

	private static final Pattern QUERY = Pattern.compile("(://[^\\s?;]*[?;])[^\\s\\]']+");

	private Secrets() {
	}

	/** Masks the user information and the parameters of every URL in a text. */
	public static String mask(String text) {
		String plain = AMBIGUOUS.matcher(text).replaceAll("://***");
		return USER_INFO.matcher(QUERY.matcher(plain).replaceAll("$1***")).replaceAll("://***@");
	}

	/** Describes a failure in one line. */
	public static String describe(Throwable failure) {
		Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
		String text = summary(failure);
		return mask(text.contains(String.valueOf(root.getMessage())) ? text : text + " (" + summary(root) + ")")
			.replaceAll("\\s*\\R\\s*", " ");
	}

	/** Returns the failure if it is safe to log with its causes, or else {@code null}. */
	public static @Nullable Throwable ifHarmless(Throwable failure) {
		for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
			if (!mask(cause.toString()).equals(cause.toString())) {
				return null;
			}
		}
		return failure;
	}

	// The message of a NoSuchFileException, for one, is only a path.
	private static String summary(Throwable failure) {
		String message = failure.getMessage();
		if (message != null && (failure.getClass() == IOException.class
				|| failure.getClass().getPackageName().startsWith("dev.bloomstarter"))) {
			return message;
		}
		return failure.getClass().getSimpleName() + ((message != null) ? ": " + message : "");
	}

}
