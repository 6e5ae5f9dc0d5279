package dev.bloomstarter.memory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.PayloadSink;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.hash.Layout;

/**
 * Folds another filter's cells into a filter's own. It reads them by having the other
 * filter save itself, which works for a bean or a shared filter too, and which never
 * holds a lock of both: filters that merge each other cannot deadlock.
 */
final class Combiner extends PayloadSink {

	private final FixedFilter<?> target;

	private final LongBinaryOperator operator;

	private Combiner(FixedFilter<?> target, LongBinaryOperator operator) {
		this.target = target;
		this.operator = operator;
	}

	static void combine(FixedFilter<?> target, BloomFilter other, LongBinaryOperator operator) {
		try {
			other.save(new Combiner(target, operator));
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	@Override
	protected int start(SnapshotHeader header) {
		FilterSpec spec = target.blueprint.spec();
		List<String> differences = new ArrayList<>(spec.identityDifferences("this filter", header.spec(), "the other"));
		Layout layout = new Layout(header.segments(), header.rows(), header.rowWords());
		if (!layout.equals(target.cells.layout) || spec.cellBits() != header.spec().cellBits()) {
			differences.addAll(spec.sizingDifferences("this filter", header.spec(), "the other"));
			if (differences.isEmpty()) {
				differences.add("they are laid out as " + target.cells.layout + " and " + layout);
			}
		}
		if (!differences.isEmpty()) {
			throw new IllegalArgumentException("The filters differ in shape: " + String.join("; ", differences)
					+ ". Build both with the same settings.");
		}
		return target.cells.length(0) * Long.BYTES;
	}

	@Override
	protected void accept(int stretch, ByteBuffer block) {
		Cells cells = target.cells;
		WriteGuard guard = target.guard;
		int stripe = guard.stripeOf(stretch);
		guard.lock(stripe);
		try {
			long inUse = 0;
			long stuck = 0;
			boolean changed = false;
			for (int index = cells.start(stretch); block.hasRemaining(); index++) {
				long before = cells.get(index);
				long after = operator.applyAsLong(before, block.getLong());
				cells.set(index, after);
				inUse += cells.inUse(after) - cells.inUse(before);
				stuck += cells.stuck(after) - cells.stuck(before);
				changed |= after != before;
			}
			guard.add(stripe, FixedFilter.IN_USE, inUse);
			guard.add(stripe, FixedFilter.STUCK, stuck);
			guard.add(stripe, WriteGuard.CHANGES, changed ? 1 : 0);
		}
		finally {
			guard.unlock(stripe);
		}
	}

}
