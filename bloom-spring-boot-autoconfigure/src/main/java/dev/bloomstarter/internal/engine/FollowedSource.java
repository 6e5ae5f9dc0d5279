package dev.bloomstarter.internal.engine;

import java.util.Objects;

import dev.bloomstarter.internal.feed.Follower;
import dev.bloomstarter.internal.feed.SourceRead;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.load.LoadTarget;
import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.snapshot.Provenance;
import dev.bloomstarter.internal.snapshot.StateFile;
import org.jspecify.annotations.Nullable;

/** A filter as the follower of its source sees it. */
final class FollowedSource implements Follower.Target {

	private final LocalFilter filter;

	private final FilterSpec spec;

	private final LocalLoad load;

	private final Loader loader;

	private final @Nullable StateFile stateFile;

	private volatile boolean editionUnknown;

	private boolean replacementFailed;

	/**
	 * Creates it.
	 * @param editionUnknown whether the restored snapshot may be another than the one
	 * whose edition was noted, such as a backup. It then serves until the source has been
	 * read once.
	 */
	FollowedSource(LocalFilter filter, FilterSpec spec, LocalLoad load, Loader loader, @Nullable StateFile stateFile,
			boolean editionUnknown) {
		this.filter = filter;
		this.spec = spec;
		this.load = load;
		this.loader = loader;
		this.stateFile = stateFile;
		this.editionUnknown = editionUnknown;
	}

	// An unready filter is being loaded already, and tried again if that fails.
	@Override
	public @Nullable String position() {
		boolean byCursor = this.filter.settings.isFollowed();
		if (this.filter.unreadyReason() != null || (!byCursor && this.loader.status().running())) {
			return null;
		}
		Provenance provenance = this.filter.provenance();
		return Objects.requireNonNullElse(
				byCursor ? provenance.cursor() : (this.editionUnknown ? null : provenance.source()), "");
	}

	@Override
	public SourceRead newRead() {
		return new SourceRead(this.spec.hasher(), this.filter.committedKeys());
	}

	@Override
	public void advance(String from, String to, long startNanos) {
		this.filter.advance(from, to, startNanos);
		// The good edition may have been put back, which needs no load.
		if (this.replacementFailed) {
			this.replacementFailed = false;
			this.loader.forgetFailure();
		}
	}

	@Override
	public boolean replace(String position) {
		this.replacementFailed = this.loader.request(LoadTarget.Demand.SCHEDULED_REBUILD)
			.handle((done, failure) -> failure != null)
			.join();
		this.editionUnknown &= this.replacementFailed;
		return !this.replacementFailed;
	}

	// The state file too, or a restart would rely on the stored cursor.
	@Override
	public void startOver() {
		this.load.scanAgain("its source's cursor has gone backwards, and it is loading all keys");
		if (this.stateFile != null) {
			this.stateFile.forgetFacts();
		}
		this.loader.wake();
	}

}
