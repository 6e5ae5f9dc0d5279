package dev.bloomstarter.internal.runtime;

import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import dev.bloomstarter.internal.format.FilterSpec;

/**
 * What one run tells the next, as a line beside the snapshot.
 *
 * @param time when the run began; for a clean one, when its last snapshot began
 * @param sourced whether the snapshot stems from a full load of a source
 */
record RunNote(Kind kind, Instant time, boolean sourced) {

	private static final Pattern FORM = Pattern
		.compile("(running|clean|suspended|incomplete) (-?\\d{1,18}) (sourced|unsourced)");

	/** Returns nothing for a note that is missing or damaged. */
	static Optional<RunNote> parse(String text) {
		Matcher note = FORM.matcher(text);
		return note.matches()
				? Optional.of(new RunNote(Kind.valueOf(note.group(1).toUpperCase(Locale.ROOT)),
						Instant.ofEpochMilli(Long.parseLong(note.group(2))), note.group(3).equals("sourced")))
				: Optional.empty();
	}

	String toText() {
		return FilterSpec.name(kind) + " " + time.toEpochMilli() + (sourced ? " sourced" : " unsourced");
	}

	enum Kind {

		/** The run has not ended, or it crashed. */
		RUNNING,

		/** The run ended, and the snapshot of that time has all its adds. */
		CLEAN,

		/** Keys may be reaching the source behind the filter's back. */
		SUSPENDED,

		/** The snapshot may lack keys of any age, so a catch-up would not do. */
		INCOMPLETE

	}

}
