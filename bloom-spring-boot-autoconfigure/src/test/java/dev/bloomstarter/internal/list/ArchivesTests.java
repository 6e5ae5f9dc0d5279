package dev.bloomstarter.internal.list;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.bloomstarter.scenario.FilterContexts;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

class ArchivesTests {

	@Test
	void aZipWithAnyByteDamagedIsRefusedOrWhole() throws IOException {
		assertRefusedOrWhole(Lists.zip("a.txt", "a", "b.txt", "b"));
	}

	@Test
	void aJoinedGzipWithAnyByteDamagedIsRefusedOrWhole() throws IOException {
		assertRefusedOrWhole(joined(gzip("a\n"), gzip("b\n")));
	}

	@Test
	void aGzipEndsOnlyAfterAMemberOrItsPadding() throws IOException {
		byte[] first = gzip("a\n");
		byte[] both = joined(first, gzip("b\n"));
		IntStream.range(2, both.length)
			.filter((length) -> length != first.length)
			.forEach((length) -> assertThatIOException().isThrownBy(() -> keys(Arrays.copyOf(both, length))));
		assertThatIOException().isThrownBy(() -> keys(joined(first, "b\n".getBytes(StandardCharsets.UTF_8))))
			.withMessageContainingAll("list", "followed by something else");
		assertThat(keys(joined(both, new byte[512]))).containsExactly("a", "b");
	}

	@Test
	void aGzipHeaderMayHaveEveryOptionalField() throws IOException {
		byte[] plain = gzip("a\n");
		byte[] start = Arrays.copyOf(plain, 10);
		start[3] = 2 | 4 | 8 | 16;
		byte[] fields = "\3\0x\0zname\0comment\0cc".getBytes(StandardCharsets.UTF_8);
		assertThat(keys(joined(start, fields, Arrays.copyOfRange(plain, 10, plain.length)))).containsExactly("a");
	}

	@Test
	void everyMemberIsReadFromAStreamThatNeverHasBytesAvailable() throws IOException {
		List<String> all = FilterContexts.keys("key", 4000);
		List<InputStream> members = new ArrayList<>();
		for (String key : all) {
			members.add(new ByteArrayInputStream(gzip(key + "\n")));
		}
		assertThat(keys(new SequenceInputStream(Collections.enumeration(members)))).isEqualTo(all);
	}

	@Test
	void anArchiveMayBeInsideAnother() throws IOException {
		assertThat(keys(Lists.gzip(Lists.zip("a.txt", "a")))).containsExactly("a");
		assertThat(keys(Lists.gzip(gzip("a")))).containsExactly("a");
	}

	private static void assertRefusedOrWhole(byte[] whole) throws IOException {
		assertThat(keys(whole)).containsExactly("a", "b");
		for (int at = 0; at < whole.length; at++) {
			byte[] damaged = whole.clone();
			damaged[at] ^= 0x10;
			try {
				assertThat(keys(damaged)).as("byte %d", at).containsExactly("a", "b");
			}
			catch (ListFailure ex) {
				assertThat(ex).hasMessageContaining("The key file list");
			}
		}
	}

	private static byte[] gzip(String text) throws IOException {
		return Lists.gzip(text.getBytes(StandardCharsets.UTF_8));
	}

	private static byte[] joined(byte[]... parts) {
		ByteArrayOutputStream all = new ByteArrayOutputStream();
		Stream.of(parts).forEach(all::writeBytes);
		return all.toByteArray();
	}

	private static List<String> keys(byte[] bytes) throws IOException {
		return keys(new ByteArrayInputStream(bytes));
	}

	private static List<String> keys(InputStream in) throws IOException {
		List<String> keys = new ArrayList<>();
		new ListReader(Lists.format(""), false).read("list", in, null, keys::add);
		return keys;
	}

}
