package dev.bloomstarter.internal.hash;

import java.util.List;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;

/** A filter's figures, on any back end. */
public record Figures(BloomFilterType type, HashAlgorithm hash, long expectedInsertions,
		double falsePositiveProbability, long memoryBytes, double fillRatio, double capacityUsed,
		long estimatedInsertions, double estimatedFalsePositiveProbability, long stuckCounters, long changes,
		List<BloomFilterStats> parts) implements BloomFilterStats {

	/** Works out the figures of one array of cells from its settings and tallies. */
	public static BloomFilterStats of(BloomFilterType type, HashAlgorithm hash, long capacity, double targetRate,
			Layout layout, int cellBits, long cellsInUse, long stuck, long changes) {
		double fill = cellsInUse / ((double) layout.words() * Long.SIZE);
		double keys = ErrorModel.keys(layout, cellsInUse);
		double rate = ErrorModel.rate(layout, keys) + ErrorModel.collisionRate(keys, hash.bits());
		return new Figures(type, hash, capacity, targetRate, layout.bytes(cellBits), fill, keys / capacity,
				Math.round(keys), (fill < 1) ? Math.min(1, rate) : 1, stuck, changes, List.of());
	}

}
