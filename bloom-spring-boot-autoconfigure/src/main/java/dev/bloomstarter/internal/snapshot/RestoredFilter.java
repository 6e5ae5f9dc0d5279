package dev.bloomstarter.internal.snapshot;

import java.util.List;

import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.settings.FilterSettings;
import org.jspecify.annotations.Nullable;

/**
 * A filter on the heap as a start finds it: from its snapshot, or empty.
 *
 * @param configured the settings, with a prebuilt snapshot's where they are silent
 * @param sizingDifferences how the filter's sizing differs from them
 * @param successor what an earlier run has begun to resize it into
 * @param snapshotName tells its snapshot from any other; empty without one
 */
public record RestoredFilter(HashedBloomFilter filter, FilterSpec configured, List<String> sizingDifferences,
		@Nullable Successor successor, StateLine lastRun, RestoreReport report, String snapshotName) {

	/** Returns this filter as one whose missing adds a journal has supplied. */
	public RestoredFilter madeUpFor() {
		return new RestoredFilter(filter, configured, sizingDifferences, successor, lastRun, report.madeUpFor(),
				snapshotName);
	}

	public static RestoredFilter empty(FilterSettings settings, FilterSpec spec, StateLine lastRun,
			@Nullable String refusal) {
		return new RestoredFilter(settings.build(spec), spec, List.of(), null, lastRun, new RestoreReport(
				(refusal != null) ? Restore.INVALID : Restore.NONE, null, refusal, lastRun.crashedSince()), "");
	}

}
