package dev.bloomstarter.internal.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * Where a filter's keys have come from.
 *
 * @param source the fingerprint of the source that it has all keys of, if any
 */
public record Provenance(@Nullable String source) {

	public static final Provenance NONE = new Provenance(null);

}
