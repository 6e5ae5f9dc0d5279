package dev.bloomstarter.internal.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.zip.CRC32C;

import dev.bloomstarter.InvalidSnapshotException;

/** Reads a snapshot through a small buffer, and never past its end. */
public final class SnapshotReader {

	private final byte[] bytes = new byte[SnapshotWriter.BUFFER_LONGS * Long.BYTES];

	private final LongBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().limit(0);

	private final CRC32C checksum = new CRC32C();

	private final InputStream in;

	private final SnapshotHeader header;

	private long unfetchedBytes;

	public SnapshotReader(InputStream in) throws IOException {
		this.in = in;
		byte[] start = in.readNBytes(SnapshotHeader.BYTES);
		this.header = SnapshotHeader.parse(start);
		this.unfetchedBytes = header.payloadBytes();
		checksum.update(start, 0, SnapshotHeader.FIELD_BYTES);
	}

	public SnapshotHeader header() {
		return header;
	}

	/**
	 * Checks, before room for them is allocated, that the payload has that many bytes
	 * left.
	 */
	public void require(long payloadBytes) throws InvalidSnapshotException {
		if (payloadBytes > unfetchedBytes + (long) buffer.remaining() * Long.BYTES) {
			throw lengthMismatch();
		}
	}

	public long read() throws IOException {
		fetchIfEmpty();
		return buffer.get();
	}

	public void read(long[] longs, int from, int count) throws IOException {
		for (int done = 0; done < count;) {
			fetchIfEmpty();
			int step = Math.min(count - done, buffer.remaining());
			buffer.get(longs, from + done, step);
			done += step;
		}
	}

	public void finish() throws IOException {
		if (unfetchedBytes > 0 || buffer.hasRemaining()) {
			throw lengthMismatch();
		}
		fetch(SnapshotHeader.CHECKSUM_BYTES);
		if (ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt() != (int) checksum.getValue()) {
			throw SnapshotHeader.corrupt("its content does not match its checksum");
		}
	}

	private void fetchIfEmpty() throws IOException {
		if (buffer.hasRemaining()) {
			return;
		}
		int length = (int) Math.min(bytes.length, unfetchedBytes);
		if (length == 0 || length % Long.BYTES != 0) {
			throw lengthMismatch();
		}
		fetch(length);
		checksum.update(bytes, 0, length);
		unfetchedBytes -= length;
		buffer.clear().limit(length / Long.BYTES);
	}

	private void fetch(int length) throws IOException {
		if (in.readNBytes(bytes, 0, length) < length) {
			throw SnapshotHeader
				.truncated("it ends before the " + header.totalBytes() + " bytes that its header announces");
		}
	}

	private static InvalidSnapshotException lengthMismatch() {
		return SnapshotHeader.corrupt("its length does not match its layout");
	}

}
