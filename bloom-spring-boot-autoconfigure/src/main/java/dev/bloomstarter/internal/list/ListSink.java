package dev.bloomstarter.internal.list;

/** Takes the keys of a list, one by one. */
public interface ListSink {

	void add(String key);

	/** Takes a key from a buffer that is used again, which spares making a string. */
	default void add(char[] text, int from, int to) {
		add(new String(text, from, to - from));
	}

	/** Hears of a row that has nothing in the keys' column. */
	default void skipEmptyCell() {
	}

	/**
	 * Returns whether a list with no bytes, or only a header, is no sign of a failed
	 * export.
	 */
	default boolean acceptsEmptyList() {
		return false;
	}

}
