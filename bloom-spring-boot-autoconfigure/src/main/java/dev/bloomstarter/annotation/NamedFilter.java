package dev.bloomstarter.annotation;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilter;

/** A filter that annotations refer to, and what its guards have seen. */
record NamedFilter(BloomFilter filter, BooleanSupplier ready, LongAdder spared, LongAdder falsePositives) {

	NamedFilter(BloomFilter filter, BooleanSupplier ready) {
		this(filter, ready, new LongAdder(), new LongAdder());
	}

}
