package dev.bloomstarter.memory;

import java.time.Clock;
import java.time.Duration;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.hash.Sizing;

/**
 * All that is needed to allocate an empty filter.
 *
 * @param layout of the filter, or of each of the parts that it starts with
 */
record Blueprint(FilterSpec spec, Layout layout, Clock clock, long maxMemoryBytes) {

	/** Works out the layout, and the rate if a size was given in its place. */
	static Blueprint of(FilterSpec spec, Clock clock, long maxMemoryBytes) {
		FilterKind kind = FilterKind.of(spec.type());
		long keys = spec.expectedInsertions();
		long maxWords = Layout.MAX_WORDS / spec.cellBits();
		if (spec.memoryBytes() == 0) {
			Layout layout = Sizing.forRate(keys, spec.rate() * kind.rateShare, spec.hash(), maxWords);
			return new Blueprint(spec, layout, clock, withinHeap(maxMemoryBytes)).checked(maxMemoryBytes);
		}
		long words = spec.memoryBytes() / Long.BYTES / spec.cellBits() / kind.initialParts;
		if (words > maxWords) {
			throw new InvalidSettingException("memoryBytes", "is more than the 16 GiB that one filter can have",
					"Lower it, or split the keys over several filters.");
		}
		Layout layout = (words >= 2) ? Sizing.forWords(keys, words) : null;
		double rate = (layout != null) ? Sizing.promisedRate(layout, keys, spec.hash()) / kind.rateShare : 1;
		if (layout == null || rate >= 1) {
			throw new InvalidSettingException("memoryBytes",
					"is " + spec.memoryBytes() + " bytes, too little for a " + spec,
					"Raise it: a standard filter needs about 1.3 bytes a key for a rate of 1%.");
		}
		return new Blueprint(spec.withSizing(keys, rate), layout, clock, withinHeap(maxMemoryBytes))
			.checked(maxMemoryBytes);
	}

	/** Returns the layout that a snapshot names, if a filter of this spec can have it. */
	static Layout storedLayout(int segments, int rows, int rowWords, FilterSpec spec) throws InvalidSnapshotException {
		try {
			Layout layout = new Layout(segments, rows, rowWords);
			if (layout.words() > Layout.MAX_WORDS / spec.cellBits()) {
				throw SnapshotHeader.corrupt("it has more counters than a filter can have");
			}
			return layout;
		}
		catch (IllegalArgumentException ex) {
			throw SnapshotHeader.corrupt("it names an impossible layout");
		}
	}

	static long withinHeap(long bytes) {
		return Math.min(bytes, Runtime.getRuntime().maxMemory());
	}

	FilterKind kind() {
		return FilterKind.of(spec.type());
	}

	long initialBytes() {
		return layout.bytes(spec.cellBits()) * kind().initialParts;
	}

	/**
	 * Returns the blueprint of a layer or generation, as a standard filter of its own.
	 */
	Blueprint part(long keys, double rate, Layout layout) {
		FilterSpec part = new FilterSpec(BloomFilterType.STANDARD, spec.hash(), spec.seed(), spec.folds(), keys, rate,
				0, 1, Duration.ZERO);
		return new Blueprint(part, layout, clock, maxMemoryBytes);
	}

	HashedFilter create() {
		try {
			return kind().create(this);
		}
		catch (OutOfMemoryError ex) {
			throw tooLarge("the heap has room for", "Raise -Xmx");
		}
	}

	private Blueprint checked(long configuredMax) {
		if (initialBytes() > configuredMax) {
			throw tooLarge("the " + configuredMax + " that max-memory allows", "Raise max-memory");
		}
		if (initialBytes() > maxMemoryBytes) {
			throw tooLarge("the heap's maximum of " + maxMemoryBytes, "Raise -Xmx");
		}
		return this;
	}

	private InvalidSettingException tooLarge(String limit, String cure) {
		return new InvalidSettingException((spec.memoryBytes() > 0) ? "memoryBytes" : "expectedInsertions",
				"asks for a filter of " + initialBytes() + " bytes, more than " + limit,
				cure + ", or make the filter smaller with fewer keys or a higher rate.");
	}

}
