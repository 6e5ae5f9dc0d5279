package dev.bloomstarter.memory;

import dev.bloomstarter.BloomFilterType;

/** What building and loading need to know of each type of filter. */
enum FilterKind {

	STANDARD(1, 1, 0), COUNTING(1, 1, 0),

	SCALABLE(1, ScalableFilter.FIRST_RATE_SHARE, ScalableFilter.BOOKKEEPING_BYTES),

	WINDOWED(WindowedFilter.GENERATIONS, WindowedFilter.RATE_SHARE, Generation.BOOKKEEPING_BYTES);

	/** How many parts of the same layout a new filter has. */
	final int initialParts;

	/** The share of the filter's rate that such a part may use. */
	final double rateShare;

	private final int bookkeepingBytesPerPart;

	FilterKind(int initialParts, double rateShare, int bookkeepingBytesPerPart) {
		this.initialParts = initialParts;
		this.rateShare = rateShare;
		this.bookkeepingBytesPerPart = bookkeepingBytesPerPart;
	}

	static FilterKind of(BloomFilterType type) {
		return valueOf(type.name());
	}

	/** Returns how much of a snapshot's payload is not cells. */
	long bookkeepingBytes(int parts) {
		return (long) parts * bookkeepingBytesPerPart;
	}

	HashedFilter create(Blueprint blueprint) {
		return switch (this) {
			case STANDARD -> new StandardFilter(blueprint);
			case COUNTING -> new CountingFilter(blueprint);
			case SCALABLE -> new ScalableFilter(blueprint);
			case WINDOWED -> new WindowedFilter(blueprint);
		};
	}

}
