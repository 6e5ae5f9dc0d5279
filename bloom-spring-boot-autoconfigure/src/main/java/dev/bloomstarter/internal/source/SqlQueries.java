package dev.bloomstarter.internal.source;

import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * The queries of a source.
 *
 * @param all gives every key
 * @param catchUp gives the keys since the parameter {@code :since}
 * @param cursor gives the next {@code :since}, in place of the database's clock
 * @param dataSource the name of the bean that they run on, if it is not the primary one
 */
public record SqlQueries(String all, @Nullable String catchUp, @Nullable String cursor, @Nullable String dataSource) {

	static final Pattern ID = Pattern.compile("(?<!:):id\\b");

	/** Returns whether a query has the parameter for the id of a template's filter. */
	public static boolean usesId(String query) {
		return ID.matcher(query).find();
	}

}
