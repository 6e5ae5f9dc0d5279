package dev.bloomstarter;

import java.util.List;

/** A filter's figures at one moment. All of them are finite. */
public interface BloomFilterStats {

	/** Returns the kind of filter. */
	BloomFilterType type();

	/** Returns how keys are hashed. */
	HashAlgorithm hash();

	/**
	 * Returns the capacity that the filter was built with: of the first layer if it is
	 * scalable, of one window if it is windowed.
	 */
	long expectedInsertions();

	/**
	 * Returns the rate of false positives that the filter stays within up to capacity.
	 */
	double falsePositiveProbability();

	/** Returns the size of the bits or counters. */
	long memoryBytes();

	/** Returns the share of cells that are in use: about half at capacity. */
	double fillRatio();

	/** Returns the estimated keys as a share of the capacity; above 1 when overfilled. */
	double capacityUsed();

	/**
	 * Returns the number of distinct keys, estimated from the fill. Once nearly every
	 * cell is in use, it is only a lower bound.
	 */
	long estimatedInsertions();

	/** Returns how often a key that was never added reads as present now. */
	double estimatedFalsePositiveProbability();

	/** Returns whether the estimated rate has passed twice the target. */
	default boolean isOverCapacity() {
		double target = falsePositiveProbability();
		// No rate can pass twice a target of a half or more.
		return estimatedFalsePositiveProbability() > Math.min(2 * target, (1 + target) / 2);
	}

	/** Returns how many counters have reached their maximum; 0 unless counting. */
	long stuckCounters();

	/** Returns how many writes have changed the filter since it was built or loaded. */
	long changes();

	/**
	 * Returns the layers of a scalable filter or the live generations of a windowed one,
	 * oldest first; otherwise nothing.
	 */
	List<BloomFilterStats> parts();

}
