package dev.bloomstarter.internal.journal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * The bytes of a journal's records, for one thread at a time. docs/formats.md has the
 * layout.
 */
@SuppressWarnings("EnumOrdinal")
final class Records {

	private static final RecordKind[] CHANGES = RecordKind.values();

	private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

	private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

	// The checksum also covers the record's place, so a record of another place or
	// journal is refused.
	private static final int PLACE = Long.BYTES;

	final int size;

	private final long journalId;

	private final boolean wide;

	private final byte[] bytes;

	private final CRC32C checksum = new CRC32C();

	Records(JournalHead head) {
		this.journalId = head.id();
		this.wide = head.wide();
		this.size = 1 + (wide ? 2 : 1) * Long.BYTES + Integer.BYTES;
		this.bytes = new byte[PLACE + size];
	}

	void write(long index, RecordKind change, long lower, long upper, ByteBuffer target, int offset) {
		byte[] bytes = this.bytes;
		bytes[PLACE] = (byte) (change.ordinal() + 1);
		LONG.set(bytes, PLACE + 1, lower);
		if (wide) {
			LONG.set(bytes, PLACE + 1 + Long.BYTES, upper);
		}
		INT.set(bytes, bytes.length - Integer.BYTES, checksum(index));
		target.put(offset, bytes, PLACE, size);
	}

	/** Passes a record on if it is whole, and returns whether it was. */
	boolean read(long index, byte[] source, int offset, RecordSink sink) {
		System.arraycopy(source, offset, bytes, PLACE, size);
		int change = bytes[PLACE] - 1;
		if (change < 0 || change >= CHANGES.length
				|| (int) INT.get(bytes, bytes.length - Integer.BYTES) != checksum(index)) {
			return false;
		}
		sink.accept(CHANGES[change], (long) LONG.get(bytes, PLACE + 1),
				wide ? (long) LONG.get(bytes, PLACE + 1 + Long.BYTES) : 0);
		return true;
	}

	private int checksum(long index) {
		LONG.set(bytes, 0, journalId + index);
		checksum.reset();
		checksum.update(bytes, 0, bytes.length - Integer.BYTES);
		return (int) checksum.getValue();
	}

}
