package dev.bloomstarter.internal.engine;

import org.jspecify.annotations.Nullable;

/** The outcome of adding one key. */
public record Added(boolean isNew, @Nullable String unreadyReason) {

	private static final Added[] TRUSTED = { new Added(false, null), new Added(true, null) };

	public static Added of(boolean isNew, @Nullable String unreadyReason) {
		return (unreadyReason == null) ? TRUSTED[isNew ? 1 : 0] : new Added(isNew, unreadyReason);
	}

}
