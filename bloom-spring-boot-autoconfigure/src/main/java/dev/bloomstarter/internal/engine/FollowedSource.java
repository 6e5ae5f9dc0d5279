package dev.bloomstarter.internal.engine;

import java.util.Objects;

import dev.bloomstarter.internal.feed.Follower;
import dev.bloomstarter.internal.feed.SourceRead;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.hash.KeyRules;
import dev.bloomstarter.internal.load.LoadTarget;
import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.snapshot.Provenance;
import dev.bloomstarter.internal.snapshot.StateFile;
import org.jspecify.annotations.Nullable;

/** A filter as the follower of its source sees it. */
final class FollowedSource implements Follower.Target {

	private final LocalFilter filter;

	private final KeyRules rules;

	private final LocalLoad load;

	private final Loader loader;

	private final @Nullable StateFile stateFile;

	private volatile boolean editionUnknown;

	private boolean replacementFailed;

	// That of the latest read.
	private volatile KeyHasher hasher;

	/**
	 * Creates it.
	 * @param editionUnknown whether the restored snapshot may be another than the one
	 * whose edition was noted, such as a backup. It then serves until the source has been
	 * read once.
	 */
	FollowedSource(LocalFilter filter, KeyRules rules, LocalLoad load, Loader loader, @Nullable StateFile stateFile,
			boolean editionUnknown) {
		this.filter = filter;
		this.rules = rules;
		this.hasher = rules.hasher();
		this.load = load;
		this.loader = loader;
		this.stateFile = stateFile;
		this.editionUnknown = editionUnknown;
	}

	// An unready filter is being loaded already, and tried again if that fails.
	@Override
	public @Nullable String position() {
		boolean byCursor = filter.settings.isFollowed();
		if (filter.unreadyReason() != null || (!byCursor && loader.status().running())) {
			return null;
		}
		Provenance provenance = filter.swaps().provenance();
		return Objects
			.requireNonNullElse(byCursor ? provenance.cursor() : (editionUnknown ? null : provenance.source()), "");
	}

	@Override
	public SourceRead newRead() {
		hasher = rules.hasher();
		return new SourceRead(hasher, filter.committedKeys());
	}

	@Override
	public boolean advance(String from, String to, long startNanos) {
		// The good edition may have been put back, which needs no load.
		if (replacementFailed) {
			replacementFailed = false;
			loader.forgetFailure();
		}
		return hasher.equals(rules.hasher()) && filter.advance(from, to, startNanos);
	}

	@Override
	public boolean replace(String position) {
		replacementFailed = loader.request(LoadTarget.Demand.SCHEDULED_REBUILD)
			.handle((done, failure) -> failure != null)
			.join();
		editionUnknown &= replacementFailed;
		return !replacementFailed;
	}

	// The state file too, or a restart would rely on the stored cursor.
	@Override
	public void startOver() {
		load.scanAgain(
				"its cursor no longer holds, as after a change of its server or its table, and it is loading all keys");
		if (stateFile != null) {
			stateFile.forgetFacts();
		}
		loader.wake();
	}

}
