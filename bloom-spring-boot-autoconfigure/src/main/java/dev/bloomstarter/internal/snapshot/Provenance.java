package dev.bloomstarter.internal.snapshot;

import dev.bloomstarter.internal.source.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * Where a filter's keys have come from.
 *
 * @param source the fingerprint of the source that it has all keys of, if any
 * @param cursor from where that source may have more, if the filter keeps a cursor
 */
public record Provenance(@Nullable String source, @Nullable Cursor cursor) {

	public static final Provenance NONE = new Provenance(null, null);

}
