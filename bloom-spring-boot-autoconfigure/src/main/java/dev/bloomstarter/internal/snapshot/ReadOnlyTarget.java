package dev.bloomstarter.internal.snapshot;

import java.util.function.Supplier;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

/**
 * The target of a filter that writes no snapshot.
 *
 * @param from where it is restored from, if at all
 * @param restored what serves now
 */
public record ReadOnlyTarget(String label, @Nullable String from,
		Supplier<RestoreReport> restored) implements SnapshotTarget {

	public static Saver saver(FilterSettings settings, @Nullable String from, Supplier<RestoreReport> restored,
			SharedThreads threads) {
		return new Saver(settings, new ReadOnlyTarget(settings.label(), from, restored), null, threads);
	}

	@Override
	public String location() {
		return String.valueOf(from);
	}

	@Override
	public @Nullable SavedSnapshot write(boolean evenIfUnchanged) {
		return null;
	}

	@Override
	public RuntimeException refusal() {
		return new IllegalStateException(
				label + " cannot be saved: it has no snapshot.location, or its snapshot is read-only or not enabled.");
	}

	@Override
	public SnapshotStatus status(Saver.History history) {
		RestoreReport report = restored.get();
		return new SnapshotReport(history.condition(report.snapshot() != null), from, true, report.outcome(), null,
				report.snapshot(), null, null, 0, 0, 0, false);
	}

	@Override
	public void report(Findings findings, Saver.History history) {
		restored.get().reportRefusal(findings);
	}

}
