package dev.bloomstarter.internal.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * Where a filter's keys have come from.
 *
 * @param source the fingerprint of the source that it has all keys of, if any
 * @param cursor the position from which that source may have more, if the filter keeps
 * one
 */
public record Provenance(@Nullable String source, @Nullable String cursor) {

	public static final Provenance NONE = new Provenance(null, null);

}
