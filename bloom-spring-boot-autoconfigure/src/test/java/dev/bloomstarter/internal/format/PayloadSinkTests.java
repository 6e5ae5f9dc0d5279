package dev.bloomstarter.internal.format;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.LongStream;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.memory.BloomFilters;

import static org.assertj.core.api.Assertions.assertThat;

class PayloadSinkTests {

	@ParameterizedTest
	@ValueSource(ints = { 1, 7, 88, 1_000, 100_000 })
	void handsOnThePayloadInBlocksHoweverItIsWritten(int step) throws IOException {
		BloomFilter filter = BloomFilters.builder().expectedInsertions(2_000).build();
		filter.addAll(LongStream.range(0, 2_000).toArray());
		ByteArrayOutputStream out = new ByteArrayOutputStream();
		filter.save(out);
		byte[] snapshot = out.toByteArray();
		ByteBuffer payload = ByteBuffer.allocate((int) filter.stats().memoryBytes());
		try (PayloadSink sink = new PayloadSink() {

			@Override
			protected int start(SnapshotHeader header) {
				assertThat(header.totalBytes()).isEqualTo(snapshot.length);
				return 1_000;
			}

			@Override
			protected void accept(int index, ByteBuffer block) {
				assertThat(payload.position()).isEqualTo(index * 1_000);
				payload.put(block);
			}

		}) {
			for (int from = 0; from < snapshot.length; from += step) {
				sink.write(snapshot, from, Math.min(step, snapshot.length - from));
			}
		}
		assertThat(payload.array())
			.isEqualTo(Arrays.copyOfRange(snapshot, SnapshotHeader.BYTES, snapshot.length - Integer.BYTES));
	}

}
