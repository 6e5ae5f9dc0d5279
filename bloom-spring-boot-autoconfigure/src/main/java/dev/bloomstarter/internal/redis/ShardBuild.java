package dev.bloomstarter.internal.redis;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.PayloadSink;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.lifecycle.SourceScan;
import dev.bloomstarter.internal.redis.ShardFormat.Shard;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.support.Heap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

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
	 * 2. The token is announced. Each instance adds again what it added lately, and
	 * acknowledges.
	 *
	 * 3. Only then is the source scanned, into a filter on the heap. A key that was added
	 * before step 1 is now either committed or has been added again.
	 *
	 * 4. Each shard's bits are merged into its next build, which then serves.
	 *
	 * Step 4 needs the very next build that step 1 opened, on the same server. Loss, a
	 * suspension and another builder all remove or restamp it. The lease therefore only
	 * saves work: an instance that runs on without it can fail, but cannot do harm.
	 */

	private static final Log logger = LogFactory.getLog(ShardBuild.class);

	private final String token;

	private final SourceScan scan;

	private final FilterSettings settings;

	private final Shards shards;

	private final ControlKey control;

	private final Duration rollCall;

	ShardBuild(FilterSettings settings, Shards shards, ControlKey control, String token, SourceScan scan,
			Duration rollCall) {
		this.token = token;
		this.scan = scan;
		this.settings = settings;
		this.shards = shards;
		this.control = control;
		this.rollCall = rollCall;
	}

	/**
	 * Builds shards anew.
	 * @param poll makes this instance answer the announcement without delay
	 * @param check may refuse the scanned keys
	 */
	void run(List<Shard> targets, Runnable poll, Consumer<BloomFilterStats> check) throws Exception {
		long bytes = shards.format().layout().bytes(1);
		HashedBloomFilter local = Heap.allocate(bytes, () -> settings.build(settings.shape().withDefaults()))
			.orElseThrow(() -> new IllegalStateException("the heap has no room for a second filter of " + bytes
					+ " bytes, in which the shards are built. Raise -Xmx."));
		boolean complete = false;
		try {
			for (Shard shard : targets) {
				scan.checkNotCancelled();
				shards.begin(shard, token);
			}
			control.announce();
			awaitInstances(poll);
			String source = scan.readAll(shards.format().spec().hasher(), HashSink.into(local));
			check.accept(local.stats());
			local.save(new Upload(Set.copyOf(targets)));
			complete = true;
			control.built(source, targets.size() == shards.format().shards().size());
		}
		finally {
			if (!complete) {
				abandon(targets);
			}
		}
	}

	// A young control key may not list every instance yet.
	private void awaitInstances(Runnable poll) {
		poll.run();
		long start = System.nanoTime();
		Duration tooYoungBy = rollCall.minus(control.view().age());
		if (!tooYoungBy.isNegative()) {
			scan.await(() -> System.nanoTime() - start > tooYoungBy.toNanos());
			poll.run();
		}
		AtomicBoolean logged = new AtomicBoolean();
		scan.await(() -> {
			ControlKey.View view = control.view();
			if (System.nanoTime() - start > 2 * rollCall.toNanos() && !logged.getAndSet(true)) {
				logger.info(settings.label() + " waits for " + view.awaited()
						+ " instances to hand over their recent keys, or for the rows of those keys to be committed");
			}
			return view.build().equals(token) && view.awaited() == 0 && view.age().compareTo(rollCall) >= 0
					&& !view.suspended();
		});
	}

	private void abandon(List<Shard> targets) {
		try {
			shards.abandon(targets, token);
		}
		catch (RedisFailure ex) {
			logger.debug("The next build will replace what is left of this one", ex);
		}
	}

	private final class Upload extends PayloadSink {

		private final Set<Shard> targets;

		Upload(Set<Shard> targets) {
			this.targets = targets;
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
			if (targets.contains(shard)) {
				scan.checkNotCancelled();
				shards.commit(shard, token, block);
			}
		}

	}

}
