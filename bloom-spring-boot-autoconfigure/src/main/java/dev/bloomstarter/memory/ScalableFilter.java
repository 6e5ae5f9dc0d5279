package dev.bloomstarter.memory;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.format.SnapshotReader;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.hash.Sizing;

/**
 * A filter that grows. New keys go to the newest layer; when it is at capacity, one with
 * twice the capacity and 0.9 times the rate is added. The rates are a geometric series
 * whose sum is the filter's rate.
 */
final class ScalableFilter extends HashedFilter {

	private static final double TIGHTENING = 0.9;

	static final double FIRST_RATE_SHARE = 0.1;

	/** In a snapshot, a layer's cells stand between its layout and its count of keys. */
	static final int BOOKKEEPING_BYTES = 2 * Long.BYTES;

	// A key's stripe differs from layer to layer. This guard gives it one for all of
	// them, which keeps an add atomic while a layer is added.
	private final WriteGuard guard = new WriteGuard(WriteGuard.MAX_STRIPES);

	private final ReentrantLock growth = new ReentrantLock();

	private volatile Layer[] layers;

	private volatile boolean atCeiling;

	ScalableFilter(Blueprint blueprint) {
		super(blueprint);
		this.layers = new Layer[] { layer(0, blueprint.layout()) };
	}

	@Override
	public boolean containsHash(long lower, long upper) {
		Layer[] layers = this.layers;
		// Newest first: it holds as many keys as all the others.
		for (int i = layers.length - 1; i >= 0; i--) {
			if (layers[i].bits.containsUnlikely(lower, upper)) {
				return true;
			}
		}
		return false;
	}

	@Override
	public boolean addHash(long lower, long upper) {
		int stripe = guard.stripeOf((int) lower);
		guard.lock(stripe);
		try {
			if (containsHash(lower, upper)) {
				return false;
			}
			layerWithRoom().filter.addHash(lower, upper);
			guard.add(stripe, WriteGuard.CHANGES, 1);
			return true;
		}
		finally {
			guard.unlock(stripe);
		}
	}

	private Layer layerWithRoom() {
		while (true) {
			Layer[] seen = layers;
			Layer newest = seen[seen.length - 1];
			if (newest.keys.incrementAndGet() <= newest.capacity || atCeiling) {
				return newest;
			}
			newest.keys.decrementAndGet();
			growFrom(seen);
		}
	}

	private void growFrom(Layer[] seen) {
		growth.lock();
		try {
			if (layers != seen || atCeiling) {
				return;
			}
			int index = seen.length;
			Layout layout = Sizing.forLayer(capacity(index), rate(index));
			if (cellBytes(seen) + layout.bytes(1) > blueprint.maxMemoryBytes()) {
				atCeiling = true;
				return;
			}
			append(layer(index, layout));
		}
		catch (InvalidSettingException | OutOfMemoryError ex) {
			// Overfilling the newest layer raises the rate, which the stats show; failing
			// the add would lose a key.
			atCeiling = true;
		}
		finally {
			growth.unlock();
		}
	}

	private void append(Layer layer) {
		Layer[] grown = Arrays.copyOf(layers, layers.length + 1);
		grown[grown.length - 1] = layer;
		layers = grown;
	}

	private Layer layer(int index, Layout layout) {
		return new Layer(new StandardFilter(blueprint.part(capacity(index), rate(index), layout)));
	}

	private long capacity(int index) {
		return (long) Math.scalb((double) blueprint.spec().expectedInsertions(), index);
	}

	private double rate(int index) {
		return blueprint.spec().rate() * FIRST_RATE_SHARE * StrictMath.pow(TIGHTENING, index);
	}

	private static long cellBytes(Layer[] layers) {
		return Arrays.stream(layers).mapToLong((layer) -> layer.bits.bytes()).sum();
	}

	@Override
	public BloomFilterStats stats() {
		List<BloomFilterStats> parts = Arrays.stream(layers).map((layer) -> layer.filter.stats()).toList();
		double keys = parts.stream().mapToDouble(BloomFilterStats::estimatedInsertions).sum();
		double capacity = parts.stream().mapToDouble(BloomFilterStats::expectedInsertions).sum();
		return Stats.of(blueprint, parts, keys / capacity, guard.sum(WriteGuard.CHANGES));
	}

	@Override
	public WritePause pauseWrites() {
		return guard.pauseAll();
	}

	@Override
	Payload payload() {
		Layer[] saved = layers;
		return new Payload(saved.length, cellBytes(saved), (writer) -> {
			for (Layer layer : saved) {
				Layout layout = layer.bits.layout;
				writer.write(layout.segments() | ((long) layout.rowWords() << 32) | ((long) layout.rows() << 48));
				layer.filter.payload().content().writeTo(writer);
				// After the cells, so that it covers keys added while they were written.
				writer.write(layer.keys.get());
			}
		});
	}

	@Override
	void readPayload(SnapshotReader reader) throws IOException {
		if (reader.header().parts() > Long.SIZE) {
			throw SnapshotHeader.corrupt("it has more layers than a filter can have");
		}
		for (int index = 0; index < reader.header().parts(); index++) {
			long packed = reader.read();
			Layout layout = Blueprint.storedLayout((int) packed, (int) (packed >>> 48), (char) (packed >>> 32),
					blueprint.spec());
			if (index == 0 && !layout.equals(blueprint.layout())) {
				throw SnapshotHeader.corrupt("its first layer does not match its header");
			}
			reader.require(layout.bytes(1));
			if (index > 0) {
				append(layer(index, layout));
			}
			layers[index].filter.readPayload(reader);
			long keys = reader.read();
			if (keys < 0) {
				throw SnapshotHeader.corrupt("a layer has a negative count of keys");
			}
			layers[index].keys.set(keys);
		}
	}

	private static final class Layer {

		private final StandardFilter filter;

		private final Bits bits;

		private final long capacity;

		private final AtomicLong keys = new AtomicLong();

		Layer(StandardFilter filter) {
			this.filter = filter;
			this.bits = filter.cells;
			this.capacity = filter.blueprint.spec().expectedInsertions();
		}

	}

}
