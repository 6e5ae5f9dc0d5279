package dev.bloomstarter.internal.snapshot;

import java.time.Instant;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.internal.format.FilterSpec;

/**
 * What one run tells the next: the line in the state file.
 *
 * @param time when the run began; for a clean one, when its last snapshot began
 * @param sourced whether the snapshot stems from a full load of a source
 */
public record StateLine(Kind kind, Instant time, boolean sourced) {

	/** Stands for a line that is missing or damaged. */
	public static final StateLine UNKNOWN = new StateLine(Kind.UNKNOWN, Instant.EPOCH, false);

	private static final Pattern FORM = Pattern
		.compile("(running|clean|suspended|incomplete) (-?\\d{1,18}) (sourced|unsourced)");

	static StateLine parse(String text) {
		Matcher line = FORM.matcher(text);
		return line.matches() ? new StateLine(Kind.valueOf(line.group(1).toUpperCase(Locale.ROOT)),
				Instant.ofEpochMilli(Long.parseLong(line.group(2))), line.group(3).equals("sourced")) : UNKNOWN;
	}

	String toText() {
		return FilterSpec.name(kind) + " " + time.toEpochMilli() + (sourced ? " sourced" : " unsourced");
	}

	public boolean isSuspended() {
		return kind == Kind.SUSPENDED;
	}

	/** Returns whether keys may have reached the source behind the snapshot's back. */
	public boolean awaitsRebuild() {
		return isSuspended() || kind == Kind.INCOMPLETE;
	}

	/** Returns when the run began, if it did not end cleanly. */
	@Nullable Instant crashedSince() {
		return (kind == Kind.RUNNING) ? time : null;
	}

	enum Kind {

		/** The run has not ended, or it crashed. */
		RUNNING,

		/** The run ended, and the snapshot of that time has all its adds. */
		CLEAN,

		/** Keys may be reaching the source behind the filter's back. */
		SUSPENDED,

		/** The snapshot may lack keys of any age, so a catch-up would not do. */
		INCOMPLETE,

		/** Nothing is known, which counts as a crash. */
		UNKNOWN

	}

}
