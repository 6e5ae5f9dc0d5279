package dev.bloomstarter.internal.shard;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.LongBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.format.SnapshotWriter;
import dev.bloomstarter.internal.hash.Figures;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.redis.RedisLink;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.Provenance;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.tx.PendingAdds;
import org.jspecify.annotations.Nullable;

/** A filter whose bits are in Redis, shared by all instances. */
final class RedisBackend implements Backend {

	private static final int RUN_LENGTH = 8192;

	private final FilterSettings settings;

	private final StateMachine state;

	private final Shards shards;

	private final KeyCalls calls;

	private final PendingAdds pending;

	private final ShardPoller poller;

	private final RedisLink link;

	RedisBackend(FilterSettings settings, StateMachine state, Shards shards, KeyCalls calls, Duration grace,
			ShardPoller poller, RedisLink link) {
		this.settings = settings;
		this.state = state;
		this.shards = shards;
		this.calls = calls;
		pending = PendingAdds.acrossRedis(grace, RUN_LENGTH, (keys) -> orUnavailable(() -> calls.add(keys)));
		this.poller = poller;
		this.link = link;
	}

	@Override
	public String name() {
		return "redis";
	}

	@Override
	public PendingAdds pendingAdds() {
		return pending;
	}

	@Override
	public int runLength() {
		return RUN_LENGTH;
	}

	// The state only ever withholds trust: an answer is also checked against its shard's
	// header, in the call that fetches it.
	@Override
	public @Nullable String lookUp(HashRun keys, boolean[] found, int offset, boolean evenIfUnready) {
		String known = state.phase().reason();
		if (known != null && !evenIfUnready) {
			return known;
		}
		KeyCalls.Answers answers = ask(() -> calls.lookUp(keys, false));
		boolean[] values = answers.values;
		if (answers.unreadyReason != null && evenIfUnready) {
			// A next build may become the shard between two calls, so the shard is asked
			// last.
			values = orUnavailable(() -> calls.lookUp(keys, true)).values;
			boolean[] serving = ask(() -> calls.lookUp(keys, false)).values;
			for (int i = 0; i < values.length; i++) {
				values[i] |= serving[i];
			}
		}
		System.arraycopy(values, 0, found, offset, values.length);
		return answers.unreadyReason;
	}

	@Override
	public @Nullable String add(HashRun keys, boolean[] isNew) {
		// The other filter may have fewer shards, which these keys would miss.
		String mismatch = poller.mismatch();
		if (mismatch != null) {
			throw settings.unready(mismatch, false);
		}
		pending.note(keys);
		StateMachine.Phase phase = state.phase();
		KeyCalls.Answers answers = ask(() -> calls.add(keys));
		// With a source, a key without a shard is as safe as one whose shard is lost just
		// after the add.
		if (!answers.allLanded && settings.source() == null) {
			throw settings.unready(String.valueOf(answers.unreadyReason), false);
		}
		poller.noteBitsSet(answers.bitsSet);
		System.arraycopy(answers.values, 0, isNew, 0, keys.size());
		return (answers.unreadyReason == null && phase.state() == BloomFilterState.SUSPENDED) ? phase.reason()
				: answers.unreadyReason;
	}

	@Override
	public long changes() {
		return poller.changes();
	}

	@Override
	public @Nullable Image image() {
		return (poller.pollIfRunning() && state.is(BloomFilterState.READY))
				? new Image(changes(), Provenance.NONE, this::save) : null;
	}

	private SavedSnapshot save(OutputStream out) throws IOException {
		ShardFormat format = shards.format();
		Layout layout = format.layout();
		SnapshotWriter writer = new SnapshotWriter(out, new SnapshotHeader(format.spec(), layout.segments(),
				layout.rows(), layout.rowWords(), 1, layout.bytes(1), Instant.ofEpochMilli(settings.clock().millis())));
		for (ShardFormat.Shard shard : format.shards()) {
			LongBuffer words = orUnavailable(() -> shards.read(shard));
			while (words.hasRemaining()) {
				writer.write(words.get());
			}
		}
		return writer.finish();
	}

	@Override
	public BloomFilterStats stats() {
		FilterSpec spec = shards.format().spec();
		Layout layout = shards.format().layout();
		return Figures.of(spec.type(), spec.hash(), spec.expectedInsertions(), spec.rate(), layout, 1,
				Math.min(poller.bitsSet(), layout.bytes(1) * Byte.SIZE), 0, changes());
	}

	@Override
	public void merge(BloomFilter other) {
		throw unsupported("be merged into", "Add the keys with addAll, or put them in its source and rebuild it.");
	}

	@Override
	public void intersect(BloomFilter other) {
		throw unsupported("be intersected", "Save it, load the snapshot, and intersect that copy.");
	}

	@Override
	public WritePause pauseWrites() {
		throw unsupported("pause its writers",
				"A save needs no pause: it has every add that returned before it began.");
	}

	@Override
	public void start() {
		if (poller.start()) {
			poller.pollIfRunning();
		}
	}

	@Override

	public void finishStop(boolean save) {
		poller.stop();
	}

	@Override
	public void close(boolean save) {

		poller.stop();
		link.close();
	}

	@Override
	public void report(Findings findings) {
		poller.report(findings);
	}

	private UnsupportedOperationException unsupported(String what, String cure) {
		return new UnsupportedOperationException(
				settings.label() + " is shared through Redis and cannot " + what + ". " + cure);
	}

	private KeyCalls.Answers ask(Supplier<KeyCalls.Answers> call) {
		KeyCalls.Answers answers = orUnavailable(call);
		if (answers.unreadyReason != null) {
			poller.callFailed(answers.unreadyReason);
		}
		return answers;
	}

	private <T> T orUnavailable(Supplier<T> call) {
		try {
			return call.get();
		}
		catch (RedisFailure ex) {
			poller.callFailed(String.valueOf(ex.getMessage()));
			throw ex.reported(settings.label() + " is unavailable");
		}
	}

}
