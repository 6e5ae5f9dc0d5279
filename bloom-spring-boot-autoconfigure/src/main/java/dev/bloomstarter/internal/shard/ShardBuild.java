package dev.bloomstarter.internal.shard;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.PayloadSink;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.load.Scan;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.shard.ShardFormat.Shard;
import dev.bloomstarter.internal.support.HeapRoom;
import dev.bloomstarter.internal.tx.PendingAdds;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to fill some shards from the source, by the instance that has the lease.
 */
final class ShardBuild {

	/*
	 * A shard that is ready has every key that falls into it, whatever the others are. So
	 * shards are replaced one by one, and nothing needs to be atomic across nodes:
	 *
	 * 1. An empty next build, stamped with this attempt's token, is opened beside each
	 * shard. Every add from then on sets its bits in both, in one script.
	 *
	 * 2. After rebuild.grace, the source is scanned into a filter on the heap. A key that
	 * was added before step 1 is now either committed or will be added again.
	 *
	 * 3. Each shard's bits are merged into its next build, which then serves.
	 *
	 * Step 3 needs the very next build that step 1 opened, on the same server. Loss, a
	 * suspension and another builder all remove or restamp it. The lease therefore only
	 * saves work: an instance that runs on without it can fail, but cannot do harm.
	 */

	private static final Log logger = LogFactory.getLog(ShardBuild.class);

	private final String token;

	private final Scan scan;

	private final FilterSettings settings;

	private final Shards shards;

	private final ControlKey control;

	private final List<Shard> targets;

	private @Nullable BooleanSupplier earlierAddsCommitted;

	private boolean waitedForRoom;

	private boolean complete;

	ShardBuild(FilterSettings settings, Shards shards, ControlKey control, String token, Scan scan,
			List<Shard> targets) {
		this.token = token;
		this.scan = scan;
		this.settings = settings;
		this.shards = shards;
		this.control = control;
		this.targets = targets;
	}

	/**
	 * Does what can be done now, and returns whether the shards have been built.
	 * @param poll lets this instance see its own announcement before any failure
	 * @param check may refuse the scanned keys
	 */
	boolean proceed(PendingAdds pending, Runnable poll, Consumer<BloomFilterStats> check) throws Exception {
		if (earlierAddsCommitted == null) {
			for (Shard shard : targets) {
				scan.checkNotCancelled();
				shards.begin(shard, token);
			}
			control.announce();
			poll.run();
			earlierAddsCommitted = pending.earlierAddsCommitted();
		}
		if (!scan.mayStart(earlierAddsCommitted)) {
			return false;
		}
		long bytes = shards.format().layout().bytes(1);
		try (HeapRoom room = HeapRoom.reserve(bytes, waitedForRoom)) {
			// Another filter's build gives its room back when it ends.
			waitedForRoom = room == null && HeapRoom.isReserved();
			if (waitedForRoom) {
				return false;
			}
			HashedBloomFilter local = (room != null)
					? HeapRoom.tryAllocate(() -> settings.build(shards.format().spec())) : null;
			if (local == null) {
				throw new IllegalStateException("the heap has no room for a second filter of " + bytes
						+ " bytes, in which the shards are built. Raise -Xmx.");
			}
			try {
				build(local, check);
			}
			finally {
				HeapRoom.drop(local, bytes);
			}
		}
		return true;
	}

	private void build(HashedBloomFilter local, Consumer<BloomFilterStats> check) throws Exception {
		String source = scan.load(Objects.requireNonNull(settings.source()).keys()::readAll,
				shards.format().spec().hasher(), HashSink.into(local));
		check.accept(local.stats());
		local.save(new Upload(Set.copyOf(targets)));
		complete = true;
		control.built(source, targets.size() == shards.format().shards().size());
	}

	/** Drops the next builds, unless they serve by now. */
	void end() {
		try {
			if (!complete) {
				shards.abandon(targets, token);
			}
		}
		catch (RedisFailure ex) {
			logger.debug("The next build will replace what is left of this one", ex);
		}
	}

	private final class Upload extends PayloadSink {

		private final Set<Shard> wanted;

		Upload(Set<Shard> wanted) {
			this.wanted = wanted;
		}

		@Override
		protected int start(SnapshotHeader header) throws IOException {
			if (!shards.format().layout().equals(new Layout(header.segments(), header.rows(), header.rowWords()))) {
				throw new IOException("the filter on the heap has another layout than the shards");
			}
			return shards.format().shardWords() * Long.BYTES;
		}

		@Override
		protected void accept(int index, ByteBuffer block) {
			Shard shard = shards.format().shards().get(index);
			if (wanted.contains(shard)) {
				scan.checkNotCancelled();
				shards.commit(shard, token, block);
			}
		}

	}

}
