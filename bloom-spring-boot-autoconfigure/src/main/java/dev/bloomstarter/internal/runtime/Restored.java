package dev.bloomstarter.internal.runtime;

import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.format.FilterSpec;

/**
 * What a local filter starts from.
 *
 * @param configured the settings, with a prebuilt snapshot's where they are silent
 * @param drift how the filter's sizing differs from them
 * @param snapshot the snapshot that the filter came from
 * @param refusal why the snapshot was not used
 */
record Restored(BloomFilter filter, FilterSpec configured, List<String> drift, @Nullable SavedSnapshot snapshot,
		@Nullable String refusal) {

	static Restored empty(FilterSettings settings, FilterSpec spec, @Nullable String refusal) {
		return new Restored(settings.build(spec), spec, List.of(), null, refusal);
	}

}
