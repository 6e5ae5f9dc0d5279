package dev.bloomstarter.memory;

import java.util.List;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.Figures;

/** A filter's figures, worked out from its tallies. */
final class Stats {

	private Stats() {
	}

	/** Returns the figures of one array of cells. */
	static BloomFilterStats of(Blueprint blueprint, long cellsInUse, long stuck, long changes) {
		FilterSpec spec = blueprint.spec();
		return Figures.of(spec.type(), spec.hash(), spec.expectedInsertions(), spec.rate(), blueprint.layout(),
				spec.cellBits(), cellsInUse, stuck, changes);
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
		return new Figures(spec.type(), spec.hash(), spec.expectedInsertions(), spec.rate(), bytes, bytesInUse / bytes,
				capacityUsed, keys, rate, 0, changes, parts);
	}

}
