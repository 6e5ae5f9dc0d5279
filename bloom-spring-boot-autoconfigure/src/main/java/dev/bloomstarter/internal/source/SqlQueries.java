package dev.bloomstarter.internal.source;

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
}
