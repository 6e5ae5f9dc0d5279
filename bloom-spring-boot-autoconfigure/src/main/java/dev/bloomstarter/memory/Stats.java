package dev.bloomstarter.memory;

import java.util.List;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.ErrorModel;
import dev.bloomstarter.internal.hash.Layout;

/** A filter's figures, worked out from its tallies. */
record Stats(BloomFilterType type, HashAlgorithm hash, long expectedInsertions, double falsePositiveProbability,
		long memoryBytes, double fillRatio, double capacityUsed, long estimatedInsertions,
		double estimatedFalsePositiveProbability, long stuckCounters, long changes,
		List<BloomFilterStats> parts) implements BloomFilterStats {

	/** Returns the figures of one array of cells. */
	static BloomFilterStats of(Blueprint blueprint, long cellsInUse, long stuck, long changes) {
		FilterSpec spec = blueprint.spec();
		Layout layout = blueprint.layout();
		double fill = cellsInUse / ((double) layout.words() * Long.SIZE);
		double keys = ErrorModel.keys(layout, cellsInUse);
		double rate = ErrorModel.rate(layout, keys) + ErrorModel.collisionRate(keys, spec.hash().bits());
		return new Stats(spec.type(), spec.hash(), spec.expectedInsertions(), spec.rate(),
				layout.bytes(spec.cellBits()), fill, keys / spec.expectedInsertions(), Math.round(keys),
				(fill < 1) ? Math.min(1, rate) : 1, stuck, changes, List.of());
	}

	/** Returns the figures of a filter that asks each of its parts. */
	static BloomFilterStats of(Blueprint blueprint, List<BloomFilterStats> parts, double capacityUsed, long changes) {
		long bytes = 0;
		double bytesInUse = 0;
		long keys = 0;
		double rate = 0;
		for (BloomFilterStats part : parts) {
			bytes += part.memoryBytes();
			bytesInUse += part.memoryBytes() * part.fillRatio();
			keys += part.estimatedInsertions();
			rate += (1 - rate) * part.estimatedFalsePositiveProbability();
		}
		FilterSpec spec = blueprint.spec();
		return new Stats(spec.type(), spec.hash(), spec.expectedInsertions(), spec.rate(), bytes, bytesInUse / bytes,
				capacityUsed, keys, rate, 0, changes, parts);
	}

}
