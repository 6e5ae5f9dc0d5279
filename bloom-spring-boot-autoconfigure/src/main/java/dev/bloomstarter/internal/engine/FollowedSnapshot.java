package dev.bloomstarter.internal.engine;

import java.io.IOException;
import java.util.List;

import dev.bloomstarter.internal.feed.Follower;
import dev.bloomstarter.internal.feed.SourceRead;
import dev.bloomstarter.internal.load.Scan;
import dev.bloomstarter.internal.snapshot.SnapshotFeed;

/** A prebuilt filter as the follower of its snapshot sees it. */
final class FollowedSnapshot implements Follower.Target {

	private final LocalFilter filter;

	private final SnapshotFeed feed;

	private volatile String position;

	FollowedSnapshot(LocalFilter filter, SnapshotFeed feed, String position) {
		this.filter = filter;

		this.feed = feed;
		this.position = position;
	}

	@Override
	public String position() {
		return position;
	}

	@Override
	public SourceRead newRead() {
		return SourceRead.discarding();
	}

	// The position is that of the body, which may lag behind the look.
	@Override
	public boolean advance(String from, String to, long startNanos) {
		return true;
	}

	@Override
	public boolean replace(String looked) throws IOException {
		position = feed.load(looked, (next) -> {
			Scan.checkFoundEnough(next.stats(), filter.stats(), "restart the application");
			filter.swaps().serve(next, List.of());
		});
		return true;
	}

	@Override
	public void startOver() {
		position = "";
	}

}
