package dev.bloomstarter.internal.format;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.zip.CRC32C;

import dev.bloomstarter.SavedSnapshot;

/**
 * Writes a snapshot through a small buffer. Only {@link #makeRoom} and {@link #finish}
 * touch the stream, so the {@code put} methods are safe to call with writers paused.
 */
public final class SnapshotWriter {

	/** The most longs that can be put between two calls of {@link #makeRoom}. */
	public static final int BUFFER_LONGS = 8192;

	private final byte[] bytes = new byte[BUFFER_LONGS * Long.BYTES];

	private final LongBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();

	private final CRC32C checksum = new CRC32C();

	private final OutputStream out;

	private final SnapshotHeader header;

	private long longestPauseNanos;

	public SnapshotWriter(OutputStream out, SnapshotHeader header) throws IOException {
		this.out = out;
		this.header = header;
		byte[] start = header.toBytes();
		// Without the header's own checksum, which would cancel the header out.
		checksum.update(start, 0, SnapshotHeader.FIELD_BYTES);
		out.write(start);
	}

	public void makeRoom(int longs) throws IOException {
		if (buffer.remaining() < longs) {
			drain();
		}
	}

	public void put(long[] longs, int from, int count) {
		buffer.put(longs, from, count);
	}

	public void putZeros(int count) {
		int from = buffer.position();
		buffer.position(from + count);
		Arrays.fill(bytes, from * Long.BYTES, (from + count) * Long.BYTES, (byte) 0);
	}

	public void write(long value) throws IOException {
		makeRoom(1);
		buffer.put(value);
	}

	public void recordWritePause(long nanos) {
		longestPauseNanos = Math.max(longestPauseNanos, nanos);
	}

	public SavedSnapshot finish() throws IOException {
		drain();
		ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt((int) checksum.getValue());
		out.write(bytes, 0, SnapshotHeader.CHECKSUM_BYTES);
		out.flush();
		return new Saved(header.savedAt(), header.totalBytes(), Duration.ofNanos(longestPauseNanos));
	}

	private void drain() throws IOException {
		int length = buffer.position() * Long.BYTES;
		checksum.update(bytes, 0, length);
		out.write(bytes, 0, length);
		buffer.clear();
	}

	private record Saved(Instant startedAt, long sizeBytes, Duration longestWritePause) implements SavedSnapshot {
	}

}
