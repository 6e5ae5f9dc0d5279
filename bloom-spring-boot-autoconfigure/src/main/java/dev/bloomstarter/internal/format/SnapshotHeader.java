package dev.bloomstarter.internal.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.InvalidSnapshotException.Reason;
import dev.bloomstarter.internal.hash.Fold;

/**
 * The start of a snapshot: all that decides where a key goes. {@code docs/formats.md} has
 * the table of offsets.
 *
 * @param segments with {@code rows} and {@code rowWords}, the layout of the first part
 * @param parts how many layers or generations the payload has; otherwise 1
 * @param savedAt when the save began, to the millisecond
 */
public record SnapshotHeader(FilterSpec spec, int segments, int rows, int rowWords, int parts, long payloadBytes,
		Instant savedAt) {

	public static final int BYTES = 88;

	public static final int FORMAT_VERSION = 1;

	public static final int POSITION_SCHEME = 1;

	static final int CHECKSUM_BYTES = Integer.BYTES;

	static final int FIELD_BYTES = BYTES - CHECKSUM_BYTES;

	// The high bit and the line end show a transfer that took the file for text.
	private static final byte[] MAGIC = { (byte) 0x89, 'B', 'L', 'O', 'O', 'M', '\r', '\n' };

	private static final byte LITTLE_ENDIAN = 'L';

	// An id is the index plus one. These lists are only ever appended to.
	private static final List<BloomFilterType> TYPES = List.of(BloomFilterType.STANDARD, BloomFilterType.COUNTING,
			BloomFilterType.SCALABLE, BloomFilterType.WINDOWED);

	private static final List<HashAlgorithm> HASHES = List.of(HashAlgorithm.XXH3, HashAlgorithm.XXH128,
			HashAlgorithm.XXH64, HashAlgorithm.MURMUR3, HashAlgorithm.SHA256);

	// A fold's bit is its index, so a release refuses the folds that came after it.
	private static final List<Fold> FOLDS = List.of(Fold.CASE, Fold.ACCENTS, Fold.TRAILING_SPACES);

	/** Returns the length of the whole snapshot. */
	public long totalBytes() {
		return BYTES + payloadBytes + CHECKSUM_BYTES;
	}

	public byte[] toBytes() {
		byte[] bytes = new byte[BYTES];
		ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
		buffer.put(MAGIC).putShort((short) FORMAT_VERSION).putShort((short) POSITION_SCHEME).put(LITTLE_ENDIAN);
		buffer.put((byte) (TYPES.indexOf(spec.type()) + 1)).put((byte) (HASHES.indexOf(spec.hash()) + 1));
		buffer.put((byte) spec.folds().stream().mapToInt(SnapshotHeader::bit).sum()).putLong(spec.seed());
		buffer.putLong(spec.expectedInsertions()).putDouble(spec.rate()).putLong(spec.memoryBytes());
		buffer.putLong(spec.window().toMillis());
		buffer.putInt(segments).putShort((short) rowWords).put((byte) rows).put((byte) spec.cellBits());
		buffer.putLong(payloadBytes).putLong(savedAt.toEpochMilli()).putInt(parts);
		buffer.putInt(checksum(bytes));
		return bytes;
	}

	/** Reads a header, and not a byte more. */
	public static SnapshotHeader read(InputStream in) throws IOException {
		return parse(in.readNBytes(BYTES));
	}

	/**
	 * Reads the header of a stream that supports marks, and leaves it before the header.
	 */
	public static SnapshotHeader peek(InputStream in) throws IOException {
		in.mark(BYTES);
		SnapshotHeader header = read(in);
		in.reset();
		return header;
	}

	public static SnapshotHeader parse(byte[] bytes) throws InvalidSnapshotException {
		ByteBuffer buffer = checkFrame(bytes);
		BloomFilterType type = byId(TYPES, buffer.get(), "filter type");
		HashAlgorithm hash = byId(HASHES, buffer.get(), "hash algorithm");
		Set<Fold> folds = folds(Byte.toUnsignedInt(buffer.get()));
		long seed = buffer.getLong();
		long expectedInsertions = buffer.getLong();
		double rate = buffer.getDouble();
		long memoryBytes = buffer.getLong();
		Duration window = Duration.ofMillis(buffer.getLong());
		int segments = buffer.getInt();
		int rowWords = buffer.getShort();
		int rows = buffer.get();
		int cellBits = buffer.get();
		long payloadBytes = buffer.getLong();
		Instant savedAt = Instant.ofEpochMilli(buffer.getLong());
		int parts = buffer.getInt();
		boolean validCells = (type == BloomFilterType.COUNTING) ? Set.of(4, 8, 16).contains(cellBits) : cellBits == 1;
		boolean validWindow = (type == BloomFilterType.WINDOWED) ? window.toMillis() > 0 : window.isZero();
		if (!validCells || !validWindow || expectedInsertions < 1 || !(rate > 0 && rate < 1) || memoryBytes < 0
				|| parts < 1 || payloadBytes < 0 || payloadBytes > Long.MAX_VALUE / 2) {
			throw corrupt("its header describes no possible filter");
		}
		FilterSpec spec = new FilterSpec(type, hash, seed, folds, expectedInsertions, rate, memoryBytes, cellBits,
				window);
		return new SnapshotHeader(spec, segments, rows, rowWords, parts, payloadBytes, savedAt);
	}

	public static InvalidSnapshotException corrupt(String detail) {
		return new InvalidSnapshotException(Reason.CORRUPT, "The snapshot is corrupt: " + detail);
	}

	public static InvalidSnapshotException truncated(String detail) {
		return new InvalidSnapshotException(Reason.TRUNCATED, "The snapshot is cut short: " + detail);
	}

	private static ByteBuffer checkFrame(byte[] bytes) throws InvalidSnapshotException {
		int known = Math.min(bytes.length, MAGIC.length);
		if (!Arrays.equals(bytes, 0, known, MAGIC, 0, known)) {
			throw new InvalidSnapshotException(Reason.NOT_A_SNAPSHOT,
					"The data is not a snapshot of a Bloom filter, or it was altered as if it were text");
		}
		if (bytes.length < BYTES) {
			throw truncated("it ends after " + bytes.length + " bytes, inside its header");
		}
		ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(MAGIC.length);
		// Before the checksum, which another version may keep elsewhere.
		expect(FORMAT_VERSION, Short.toUnsignedInt(buffer.getShort()), "format version");
		expect(POSITION_SCHEME, Short.toUnsignedInt(buffer.getShort()), "position scheme version");
		expect(LITTLE_ENDIAN, buffer.get(), "byte order");
		if (buffer.getInt(FIELD_BYTES) != checksum(bytes)) {
			throw corrupt("its header does not match the header's checksum");
		}
		return buffer;
	}

	private static void expect(int known, int found, String field) throws InvalidSnapshotException {
		if (found != known) {
			throw unknown(field, found);
		}
	}

	private static int bit(Fold fold) {
		return 1 << FOLDS.indexOf(fold);
	}

	private static Set<Fold> folds(int bits) throws InvalidSnapshotException {
		if (bits >>> FOLDS.size() != 0) {
			throw unknown("key folding", bits);
		}
		return FOLDS.stream().filter((fold) -> (bits & bit(fold)) != 0).collect(Collectors.toSet());
	}

	private static <T> T byId(List<T> values, int id, String field) throws InvalidSnapshotException {
		if (id < 1 || id > values.size()) {
			throw unknown(field, id);
		}
		return values.get(id - 1);
	}

	private static InvalidSnapshotException unknown(String field, int value) {
		return new InvalidSnapshotException(Reason.UNSUPPORTED,
				"The snapshot has an unknown " + field + " (" + value + "); a later release may have written it");
	}

	private static int checksum(byte[] header) {
		CRC32C checksum = new CRC32C();
		checksum.update(header, 0, FIELD_BYTES);
		return (int) checksum.getValue();
	}

}
