package dev.bloomstarter.memory;

import java.util.zip.CRC32C;

import dev.bloomstarter.BloomFilterType;

/** Alters a snapshot's fields and mends its checksums, as no accident would. */
final class Forgery {

	static final int HEADER_BYTES = 88;

	private static final int HEADER_CHECKSUM = HEADER_BYTES - Integer.BYTES;

	private final byte[] bytes;

	Forgery(byte[] snapshot) {
		this.bytes = snapshot.clone();
	}

	Forgery set(Field field, long value) {
		return set(field.offset, field.width, value);
	}

	Forgery set(int offset, int width, long value) {
		for (int i = 0; i < width; i++) {
			bytes[offset + i] = (byte) (value >>> (Byte.SIZE * i));
		}
		return this;
	}

	/** Claims the smallest filter of this type with that many bytes in one array. */
	Forgery claim(BloomFilterType type, long arrayBytes) {
		long payload = switch (type) {
			case STANDARD, COUNTING -> arrayBytes;
			case SCALABLE -> arrayBytes + 16;
			case WINDOWED -> 3 * (arrayBytes + 8);
		};
		long segments = arrayBytes / 4096 / ((type == BloomFilterType.COUNTING) ? 4 : 1);
		return set(Field.SEGMENTS, segments).set(Field.ROWS, 2).set(Field.ROW_WORDS, 256).set(Field.PAYLOAD, payload);
	}

	byte[] sealed() {
		CRC32C checksum = new CRC32C();
		checksum.update(bytes, 0, HEADER_CHECKSUM);
		set(HEADER_CHECKSUM, Integer.BYTES, checksum.getValue());
		checksum.update(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES - Integer.BYTES);
		set(bytes.length - Integer.BYTES, Integer.BYTES, checksum.getValue());
		return bytes;
	}

	enum Field {

		FORMAT(8, 2), SCHEME(10, 2), BYTE_ORDER(12, 1), TYPE(13, 1), HASH(14, 1), FOLDS(15, 1), KEYS(24, 8),
		RATE(32, 8), MEMORY(40, 8), WINDOW(48, 8), SEGMENTS(56, 4), ROW_WORDS(60, 2), ROWS(62, 1), CELL_BITS(63, 1),
		PAYLOAD(64, 8), SAVED_AT(72, 8), PARTS(80, 4);

		private final int offset;

		private final int width;

		Field(int offset, int width) {
			this.offset = offset;
			this.width = width;
		}

	}

}
