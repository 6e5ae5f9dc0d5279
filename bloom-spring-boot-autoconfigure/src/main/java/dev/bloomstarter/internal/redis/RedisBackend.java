package dev.bloomstarter.internal.redis;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.LongBuffer;
import java.time.Instant;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.format.SnapshotWriter;
import dev.bloomstarter.internal.hash.Figures;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.lifecycle.Backend;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.Provenance;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/** A filter whose bits are in Redis, shared by all instances. */
final class RedisBackend implements Backend {

	private static final int RUN_LENGTH = 8192;

	private final FilterSettings settings;

	private final StateMachine state;

	private final Shards shards;

	private final KeyCalls calls;

	private final RecentAddsHandover handover;

	private final ShardPoller poller;

	private final RedisLink link;

	private volatile boolean closed;

	RedisBackend(FilterSettings settings, StateMachine state, Shards shards, KeyCalls calls,
			RecentAddsHandover handover, ShardPoller poller, RedisLink link) {
		this.settings = settings;
		this.state = state;
		this.shards = shards;
		this.calls = calls;
		this.handover = handover;
		this.poller = poller;
		this.link = link;
	}

	@Override
	public String name() {
		return "redis";
	}

	@Override
	public int runLength() {
		return RUN_LENGTH;
	}

	// The state only ever withholds trust: an answer is also checked against its shard's
	// header, in the call that fetches it.
	@Override
	public @Nullable String lookUp(HashRun keys, boolean[] found, int offset, boolean evenInDoubt) {
		rejoinIfClosing();
		String known = state.phase().reason();
		if (known != null && !evenInDoubt) {
			return known;
		}
		KeyCalls.Answers answers = ask(() -> calls.lookUp(keys, false));
		boolean[] values = answers.values;
		if (answers.doubt != null && evenInDoubt) {
			// A next build may become the shard between two calls, so the shard is asked
			// last.
			values = orUnavailable(() -> calls.lookUp(keys, true)).values;
			boolean[] serving = ask(() -> calls.lookUp(keys, false)).values;
			for (int i = 0; i < values.length; i++) {
				values[i] |= serving[i];
			}
		}
		System.arraycopy(values, 0, found, offset, values.length);
		return answers.doubt;
	}

	@Override
	public @Nullable String add(HashRun keys, boolean[] isNew) {
		rejoinIfClosing();
		// The other filter may have fewer shards, and none of its builds would ask for
		// these keys.
		String mismatch = poller.mismatch();
		if (mismatch != null) {
			throw settings.unready(mismatch, false);
		}
		handover.record(keys);
		StateMachine.Phase phase = state.phase();
		KeyCalls.Answers answers = ask(() -> calls.add(keys));
		// With a source, a key without a shard is as safe as one whose shard is lost just
		// after the add.
		if (!answers.allLanded && settings.source() == null) {
			throw settings.unready(String.valueOf(answers.doubt), false);
		}
		System.arraycopy(answers.values, 0, isNew, 0, keys.size());
		return (answers.doubt == null && phase.state() == BloomFilterState.SUSPENDED) ? phase.reason() : answers.doubt;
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

	// It checks in at once, so that a build waits for the keys that it adds next.
	@Override
	public void start() {
		if (poller.start()) {
			poller.pollIfRunning();
		}
	}

	@Override
	public void tick() {
		handover.sweep();
	}

	@Override
	public void finishStop(boolean save) {
		poller.stop();
	}

	@Override
	public void close(boolean save) {
		closed = true;
		poller.stop();
		link.close();
	}

	@Override
	public void report(Findings findings) {
		poller.report(findings);
	}

	// For a bean that uses the filter as it is destroyed, after this instance has left.
	private void rejoinIfClosing() {
		if (!closed && link.reviveIfClosing()) {
			start();
			if (!state.is(BloomFilterState.READY)) {
				poller.pollIfRunning();
			}
		}
	}

	private UnsupportedOperationException unsupported(String what, String cure) {
		return new UnsupportedOperationException(
				settings.label() + " is shared through Redis and cannot " + what + ". " + cure);
	}

	private KeyCalls.Answers ask(Supplier<KeyCalls.Answers> call) {
		KeyCalls.Answers answers = orUnavailable(call);
		if (answers.doubt != null) {
			poller.doubt(answers.doubt);
		}
		return answers;
	}

	private <T> T orUnavailable(Supplier<T> call) {
		try {
			return call.get();
		}
		catch (RedisFailure ex) {
			poller.doubt(String.valueOf(ex.getMessage()));
			throw ex.reported(settings.label() + " is unavailable");
		}
	}

}
