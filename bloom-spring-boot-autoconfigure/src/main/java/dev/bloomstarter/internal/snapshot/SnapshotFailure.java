package dev.bloomstarter.internal.snapshot;

import java.io.IOException;

import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotInUseException;
import org.jspecify.annotations.Nullable;

/** A filter cannot start because of its snapshot. */
public final class SnapshotFailure extends IllegalStateException {

	private static final long serialVersionUID = 1L;

	private final String problem;

	private final String cure;

	SnapshotFailure(FilterSettings settings, SnapshotSettings snapshot, String problem, @Nullable IOException cause,
			String cure) {
		this("The snapshot of " + settings.label() + " at " + snapshot.location() + " (bloom.filters."
				+ settings.configuredName() + ".snapshot.location) " + problem
				+ ((cause != null) ? ": " + Secrets.describe(cause) : "") + ".", cure, cause);
	}

	private SnapshotFailure(String problem, String cure, @Nullable IOException cause) {
		super(problem + " " + cure, (cause != null) ? Secrets.ifHarmless(cause) : null);
		this.problem = problem;
		this.cure = cure;
	}

	static SnapshotFailure unwritable(FilterSettings settings, SnapshotSettings snapshot, IOException cause) {
		if (cause instanceof SnapshotInUseException) {
			return new SnapshotFailure(settings, snapshot, "is in use", cause,
					"Stop the other writer, give each instance a location of its own, set snapshot.read-only on all but one, "
							+ "or raise snapshot.lock-timeout. In tests, set bloom.defaults.snapshot.enabled=false.");
		}
		return new SnapshotFailure(settings, snapshot, "cannot be written", cause,
				"Name a file in a directory that the application may write to, or give the filter a source. snapshot.read-only does only for a filter that takes no adds.");
	}

	public String problem() {
		return problem;
	}

	public String cure() {
		return cure;
	}

}
