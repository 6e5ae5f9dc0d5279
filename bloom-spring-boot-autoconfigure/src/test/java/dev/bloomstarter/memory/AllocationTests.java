package dev.bloomstarter.memory;

import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Clock;

import com.sun.management.ThreadMXBean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;

class AllocationTests {

	private static final int ROUNDS = 10_000;

	private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

	private final byte[] text = "someone@example.com".getBytes(StandardCharsets.UTF_8);

	private final byte[] number = "1234567".getBytes(StandardCharsets.UTF_8);

	@ParameterizedTest
	@EnumSource
	void lookupsOfLongsAndBytesAllocateNothing(BloomFilterType type) {
		for (HashAlgorithm hash : HashAlgorithm.values()) {
			for (long seed : new long[] { 0, 7 }) {
				BloomFilter filter = Fixtures.build(type,
						Fixtures.sized(ROUNDS, 1e-6).hash(hash).hashSeed(seed).clock(Clock.systemUTC()));
				Fixtures.fill(filter, 0, ROUNDS / 2).add(text);
				lookUp(filter);
				long before = threads.getCurrentThreadAllocatedBytes();
				long found = lookUp(filter);
				long allocated = threads.getCurrentThreadAllocatedBytes() - before;
				assertThat(found).isEqualTo(ROUNDS + ROUNDS / 2);
				// The JIT compiler may cost the thread a few objects; one a call would be
				// 16 bytes a round.
				assertThat(allocated).as("bytes allocated with %s", hash).isLessThan(ROUNDS);
			}
		}
	}

	private long lookUp(BloomFilter filter) {
		long found = 0;
		for (long key = 0; key < ROUNDS; key++) {
			found += filter.mightContain(key) ? 1 : 0;
			found += filter.mightContain(text) ? 1 : 0;
			found += filter.mightContain(number) ? 1 : 0;
		}
		return found;
	}

}
