package dev.bloomstarter.internal.runtime;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

/**
 * What a filter lacks before it can be ready.
 *
 * @param reason for people to read
 * @param since from when keys may be missing; {@code null} if any may be
 * @param afresh whether keys that the source no longer has should go
 */
record Gap(String reason, @Nullable Instant since, boolean afresh) {

	static final Gap RESUMED = new Gap("it was resumed and is being rebuilt from its source", null, true);

	static Gap allKeys(String reason) {
		return new Gap(reason, null, false);
	}

}
