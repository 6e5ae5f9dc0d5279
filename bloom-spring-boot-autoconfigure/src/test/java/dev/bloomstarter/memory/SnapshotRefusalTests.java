package dev.bloomstarter.memory;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.InvalidSnapshotException.Reason;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.memory.Forgery.Field;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

class SnapshotRefusalTests {

	@ParameterizedTest
	@EnumSource
	void everyFlippedBitIsRefused(BloomFilterType type) {
		byte[] snapshot = snapshot(type);
		for (int bit = 0; bit < snapshot.length * Byte.SIZE; bit++) {
			byte[] flipped = snapshot.clone();
			flipped[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
			Reason expected = (bit < 64) ? Reason.NOT_A_SNAPSHOT : (bit < 13 * 8) ? Reason.UNSUPPORTED : Reason.CORRUPT;
			assertRefused(expected, "snapshot", () -> Fixtures.load(type, flipped));
		}
	}

	@ParameterizedTest
	@EnumSource
	void everyCutIsRefused(BloomFilterType type) {
		byte[] snapshot = snapshot(type);
		for (int length = 0; length < snapshot.length; length++) {
			byte[] cut = Arrays.copyOf(snapshot, length);
			assertRefused(Reason.TRUNCATED, "cut short", () -> Fixtures.load(type, cut));
		}
	}

	@ParameterizedTest
	@ValueSource(strings = { "{}", "version https://git-lfs.github.com/spec/v1", "\uFFFDBLOOM\n" })
	void otherDataIsNotASnapshot(String data) {
		assertRefused(Reason.NOT_A_SNAPSHOT, "not a snapshot",
				() -> Fixtures.load(BloomFilterType.STANDARD, data.getBytes(StandardCharsets.UTF_8)));
	}

	@Test
	void soundHeaderOfAnotherSnapshotIsRefused() {
		byte[] snapshot = Fixtures.save(Fixtures.fill(Fixtures.sized(100, 0.01).build(), 0, 100));
		System.arraycopy(Fixtures.save(Fixtures.sized(100, 0.01).hashSeed(1).build()), 0, snapshot, 0,
				Forgery.HEADER_BYTES);
		assertRefused(Reason.CORRUPT, "checksum", () -> Fixtures.load(BloomFilterType.STANDARD, snapshot));
	}

	@ParameterizedTest
	@EnumSource
	void wrongTypeOrHashIsNamed(BloomFilterType type) throws IOException {
		byte[] snapshot = snapshot(type);
		boolean counting = type == BloomFilterType.COUNTING;
		assertRefused(Reason.MISMATCH, "holds a " + FilterSpec.name(type) + " filter",
				() -> Fixtures.load(counting ? BloomFilterType.STANDARD : BloomFilterType.COUNTING, snapshot));
		assertRefused(Reason.MISMATCH, "XXH3 in place of XXH128", () -> load(counting, snapshot, HashAlgorithm.XXH128));
		assertThat(load(counting, snapshot, HashAlgorithm.XXH3).stats().type()).isEqualTo(type);
	}

	@ParameterizedTest
	@CsvSource({ "FORMAT, 2, format version", "SCHEME, 2, position scheme", "BYTE_ORDER, 66, byte order",
			"TYPE, 0, filter type", "TYPE, 99, filter type", "HASH, 255, hash algorithm", "FOLDS, 8, key folding",
			"FOLDS, 255, key folding" })
	void unknownIdIsNamed(Field field, int value, String name) {
		for (BloomFilterType type : BloomFilterType.values()) {
			assertRefused(Reason.UNSUPPORTED, "unknown " + name,
					() -> Fixtures.load(type, new Forgery(snapshot(type)).set(field, value).sealed()));
		}
	}

	@ParameterizedTest
	@CsvSource({ "KEYS, 0", "KEYS, -1", "RATE, 0", "RATE, 1", "RATE, 0x3FF0000000000000", "RATE, 0x7FF8000000000000",
			"MEMORY, -1", "WINDOW, -1", "WINDOW, -9223372036854775808", "SEGMENTS, 0", "SEGMENTS, -1",
			"SEGMENTS, 2147483647", "SEGMENTS, 100000", "ROW_WORDS, 0", "ROW_WORDS, 3", "ROW_WORDS, 512",
			"ROW_WORDS, -32768", "ROWS, 1", "ROWS, -1", "CELL_BITS, 0", "CELL_BITS, 2", "PAYLOAD, -8", "PAYLOAD, 0",
			"PAYLOAD, 9223372036854775807", "PARTS, 0", "PARTS, 2", "PARTS, 2147483647" })
	void impossibleFieldIsRefusedThoughTheChecksumsMatch(Field field, long value) {
		for (BloomFilterType type : BloomFilterType.values()) {
			assertRefused(Reason.CORRUPT, "corrupt",
					() -> Fixtures.load(type, new Forgery(snapshot(type)).set(field, value).sealed()));
		}
	}

	@ParameterizedTest
	@EnumSource
	void forgeryOfAHarmlessFieldLoads(BloomFilterType type) throws IOException {
		byte[] snapshot = new Forgery(snapshot(type)).set(Field.SAVED_AT, Long.MIN_VALUE).sealed();
		assertThat(Fixtures.found(Fixtures.load(type, snapshot), 0, 25)).isEqualTo(25);
	}

	@Test
	void impossibleLayersAreRefused() {
		byte[] snapshot = snapshot(BloomFilterType.SCALABLE);
		int firstCount = Forgery.HEADER_BYTES + Long.BYTES
				+ (int) Fixtures.sized(5, 0.01).memoryBytesFor(BloomFilterType.SCALABLE);
		for (Forgery forgery : List.of(
				new Forgery(snapshot).set(Forgery.HEADER_BYTES + 6, 1, 2)
					.set(Forgery.HEADER_BYTES, 4, 1)
					.set(Forgery.HEADER_BYTES + 4, 2, 1),
				new Forgery(snapshot).set(firstCount, Long.BYTES, -1),
				new Forgery(snapshot).set(firstCount + Long.BYTES, Integer.BYTES, 1 << 24))) {
			assertRefused(Reason.CORRUPT, "corrupt", () -> Fixtures.load(BloomFilterType.SCALABLE, forgery.sealed()));
		}
	}

	@Test
	void generationsOutOfOrderAreRefused() {
		byte[] snapshot = new Forgery(snapshot(BloomFilterType.WINDOWED)).set(Forgery.HEADER_BYTES, Long.BYTES, 5)
			.sealed();
		assertRefused(Reason.CORRUPT, "generations", () -> Fixtures.load(BloomFilterType.WINDOWED, snapshot));
	}

	@ParameterizedTest
	@EnumSource
	void limitsAreExactAndCheckedOnTheHeaderAlone(BloomFilterType type) throws IOException {
		byte[] snapshot = snapshot(type);
		long bytes = Fixtures.load(type, snapshot).stats().memoryBytes();
		assertRefused(Reason.TOO_LARGE, "needs " + bytes + " bytes",
				() -> Fixtures.load(type, Fixtures.loader().maxMemoryBytes(bytes - 1),
						new ByteArrayInputStream(snapshot, 0, Forgery.HEADER_BYTES)));
		assertRefused(Reason.TRUNCATED, "of " + snapshot.length + " bytes", () -> Fixtures.load(type,
				Fixtures.loader().length(snapshot.length - 1), new ByteArrayInputStream(snapshot)));
		BloomFilterLoader exact = Fixtures.loader().maxMemoryBytes(bytes).length(snapshot.length);
		assertThat(Fixtures.found(Fixtures.load(type, exact, new ByteArrayInputStream(snapshot)), 0, 25)).isEqualTo(25);
	}

	@Test
	void impossibleLimitIsNotBlamedOnTheSnapshot() {
		assertThatExceptionOfType(InvalidSettingException.class).isThrownBy(() -> BloomFilters.loader().length(-1));
		assertThatExceptionOfType(InvalidSettingException.class)
			.isThrownBy(() -> BloomFilters.loader().maxMemoryBytes(0));
	}

	/** Returns a short snapshot; a scalable one has three layers. */
	private static byte[] snapshot(BloomFilterType type) {
		return Fixtures.save(Fixtures.fill(Fixtures.build(type, 5, 0.01), 0, 25));
	}

	private static BloomFilter load(boolean counting, byte[] snapshot, HashAlgorithm hash) throws IOException {
		InputStream in = new ByteArrayInputStream(snapshot);
		return counting ? BloomFilters.loadCounting(in, hash) : BloomFilters.load(in, hash);
	}

	private static void assertRefused(Reason reason, String text, ThrowingCallable load) {
		InvalidSnapshotException refusal = catchThrowableOfType(InvalidSnapshotException.class, load);
		assertThat(refusal).isNotNull().hasMessageContaining(text);
		assertThat(refusal.reason()).as(refusal.getMessage()).isEqualTo(reason);
	}

}
