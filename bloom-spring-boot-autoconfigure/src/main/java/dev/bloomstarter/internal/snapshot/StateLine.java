package dev.bloomstarter.internal.snapshot;

import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Checksum;

import dev.bloomstarter.internal.format.FilterSpec;
import org.jspecify.annotations.Nullable;

/**
 * What one run tells the next: the line in the state file.
 *
 * @param time when the run began; for a clean one, when its last snapshot began
 * @param sourced whether the snapshot stems from a full load of a source
 * @param facts what else is known of the snapshot, by name
 * @param journalled whether a run that has not ended has all its changes in a journal
 */
public record StateLine(Kind kind, Instant time, boolean sourced, Map<String, String> facts, boolean journalled) {

	private static final String JOURNAL = "journal";

	private static final String SOURCE = "source";

	private static final String CURSOR = "cursor";

	private static final String SNAPSHOT = "snapshot";

	// A store reads 1,024 bytes of a line. Without its cursor, a start reads all keys.
	private static final int MAX_CURSOR_LENGTH = 850;

	/** Stands for a line that is missing or damaged. */
	public static final StateLine UNKNOWN = new StateLine(Kind.UNKNOWN, Instant.EPOCH, false, Map.of(), false);

	private static final Pattern FORM = Pattern
		.compile("(running|clean|suspended|incomplete) (-?\\d{1,18}) (sourced|unsourced)( .*)?");

	private static final Pattern FACT = Pattern.compile(" ([a-z]+)=(\\S*)");

	static StateLine parse(String text) {
		Matcher line = FORM.matcher(text);
		if (!line.matches()) {
			return UNKNOWN;
		}
		Map<String, String> facts = new TreeMap<>();
		FACT.matcher(text).results().forEach((fact) -> facts.put(fact.group(1), fact.group(2)));
		boolean journalled = facts.remove(JOURNAL) != null;
		return new StateLine(Kind.valueOf(line.group(1).toUpperCase(Locale.ROOT)),
				Instant.ofEpochMilli(Long.parseLong(line.group(2))), line.group(3).equals("sourced"), facts,
				journalled);
	}

	String toText() {
		StringBuilder text = new StringBuilder(
				FilterSpec.name(kind) + " " + time.toEpochMilli() + (sourced ? " sourced" : " unsourced"));
		facts.forEach((name, value) -> text.append(' ').append(name).append('=').append(value));
		return text + (expectsJournal() ? " " + JOURNAL + "=file" : "");
	}

	StateLine as(Kind next, Instant since) {
		return new StateLine(next, since, sourced, facts, journalled);
	}

	StateLine journalled(boolean on) {
		return new StateLine(kind, time, sourced, facts, on);
	}

	/** Returns whether a start that finds no journal has lost one. */
	public boolean expectsJournal() {
		return journalled && kind == Kind.RUNNING;
	}

	StateLine withoutFacts() {
		return new StateLine(kind, time, false, Map.of(), journalled);
	}

	StateLine withFactsOf(StateLine other) {
		return new StateLine(kind, time, other.sourced, other.facts, journalled);
	}

	/** Describes a snapshot. A cursor holds for one snapshot alone, and so names it. */
	StateLine describing(Provenance provenance, String snapshot) {
		String source = provenance.source();
		String cursor = provenance.cursor();
		if (source == null) {
			return withoutFacts();
		}
		return new StateLine(kind, time, true, (cursor == null || cursor.length() > MAX_CURSOR_LENGTH)
				? Map.of(SOURCE, source) : new TreeMap<>(Map.of(SOURCE, source, CURSOR, cursor, SNAPSHOT, snapshot)),
				journalled);
	}

	/** Returns how a line names a snapshot. */
	static String nameOf(Instant savedAt, Checksum content) {
		return savedAt.toEpochMilli() + "-" + Long.toHexString(content.getValue());
	}

	boolean names(String snapshot) {
		return snapshot.equals(facts.get(SNAPSHOT));
	}

	public Provenance provenance() {
		return new Provenance(facts.get(SOURCE), facts.get(CURSOR));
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
