package dev.bloomstarter.memory;

import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.List;
import java.util.UUID;

import dev.bloomstarter.BloomFilter;

import static org.assertj.core.api.Assertions.assertThat;

/** Regular runs of distinct keys, of the kinds that weak hashing stumbles over. */
enum KeyPattern {

	SEQUENTIAL, HIGH_BITS, MULTIPLES, EMAILS, UUIDS, BYTES;

	Object key(long index) {
		return switch (this) {
			case SEQUENTIAL -> index;
			case HIGH_BITS -> index << 32;
			case MULTIPLES -> index * 1_000_000;
			case EMAILS -> "user" + index + "@example.com";
			case UUIDS -> new UUID(index << 16, 1);
			case BYTES -> ByteBuffer.allocate(12).putLong(index).array();
		};
	}

	/**
	 * Adds the first keys, checks that all are found, and counts errors among the next.
	 */
	long errors(BloomFilter filter, long keys, long probes) {
		filter.addAll(range(0, keys));
		assertThat(found(filter, 0, keys)).as("added keys that are found").isEqualTo(keys);
		return found(filter, keys, keys + probes);
	}

	private long found(BloomFilter filter, long from, long to) {
		long found = 0;
		for (long start = from; start < to; start += 1024) {
			for (boolean present : filter.mightContainEach(range(start, Math.min(to, start + 1024)))) {
				found += present ? 1 : 0;
			}
		}
		return found;
	}

	private List<Object> range(long from, long to) {
		return new AbstractList<>() {

			@Override
			public Object get(int index) {
				return key(from + index);
			}

			@Override
			public int size() {
				return Math.toIntExact(to - from);
			}

		};
	}

}
