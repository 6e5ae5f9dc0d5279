package dev.bloomstarter.internal.snapshot;

import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.settings.FilterSettings;

/**
 * A filter on the heap as a start finds it: from its snapshot, or empty.
 *
 * @param configured the settings, with a prebuilt snapshot's where they are silent
 * @param sizingDifferences how the filter's sizing differs from them
 */
public record RestoredFilter(HashedBloomFilter filter, FilterSpec configured, List<String> sizingDifferences,
		StateLine lastRun, RestoreReport report) {

	public static RestoredFilter empty(FilterSettings settings, FilterSpec spec, StateLine lastRun,
			@Nullable String refusal) {
		return new RestoredFilter(settings.build(spec), spec, List.of(), lastRun, new RestoreReport(
				(refusal != null) ? Restore.INVALID : Restore.NONE, null, refusal, lastRun.crashedSince()));
	}

}
