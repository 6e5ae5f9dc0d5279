package dev.bloomstarter.internal.source;

import org.jspecify.annotations.Nullable;

/**
 * What a cursor holds within: one run of one server, and the tables that it reads. A
 * position is a cursor with the name of its history.
 */
record History(String server, String tables) {

	String positionOf(String cursor) {
		return cursor + suffix();
	}

	/** Returns a position's cursor, or {@code null} if it is of another history. */
	@Nullable String cursorOf(String position) {
		int end = position.contains("@") ? position.indexOf('@') : position.length();
		return position.substring(end).equals(suffix()) ? position.substring(0, end) : null;
	}

	// Empty for a database that tells nothing of itself.
	private String suffix() {
		return (server.isEmpty() && tables.isEmpty()) ? "" : "@" + KeySource.fingerprintOf(server, tables);
	}

}
