package dev.bloomstarter.internal.stream;

import java.util.List;

/**
 * What an instance tells Redis in a survey, since Redis may have lost it. Times are the
 * journal's, in microseconds.
 *
 * @param copy where its copy stands, if that is whole and has lost its place
 * @param currentAt when that copy was last current
 * @param watching whether the process has been awake ever since
 * @param hold the latest suspension or resume that it knows
 * @param missing since when it knows adds to be missing
 */
record Offer(Position copy, long currentAt, boolean watching, long hold, long missing) {

	List<Object> arguments() {
		return List.of(copy.time(), copy.epoch(), currentAt, watching, hold, missing);
	}

}
