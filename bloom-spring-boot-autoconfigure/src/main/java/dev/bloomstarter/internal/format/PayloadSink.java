package dev.bloomstarter.internal.format;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Takes a standard or counting snapshot as it is being saved, and hands its payload on in
 * blocks. That is how the cells of any filter are read without a copy of the whole.
 */
public abstract class PayloadSink extends OutputStream {

	private byte[] block = new byte[SnapshotHeader.BYTES];

	private int filled;

	private boolean started;

	private int blockIndex;

	private long payloadLeft;

	/** Inspects the header and returns the size of a block; the last may be shorter. */
	protected abstract int start(SnapshotHeader header) throws IOException;

	/** Takes the next block, which is only valid during the call. */
	protected abstract void accept(int index, ByteBuffer block) throws IOException;

	@Override
	public final void write(int value) throws IOException {
		write(new byte[] { (byte) value }, 0, 1);
	}

	@Override
	public final void write(byte[] bytes, int offset, int length) throws IOException {
		int end = offset + length;
		while (offset < end && (!started || payloadLeft > 0)) {
			int wanted = started ? (int) Math.min(block.length, payloadLeft) : block.length;
			int step = Math.min(wanted - filled, end - offset);
			System.arraycopy(bytes, offset, block, filled, step);
			offset += step;
			filled += step;
			if (filled == wanted) {
				complete();
				filled = 0;
			}
		}
	}

	private void complete() throws IOException {
		if (started) {
			accept(blockIndex++, ByteBuffer.wrap(block, 0, filled).order(ByteOrder.LITTLE_ENDIAN));
			payloadLeft -= filled;
		}
		else {
			SnapshotHeader header = SnapshotHeader.parse(block);
			block = new byte[start(header)];
			payloadLeft = header.payloadBytes();
			started = true;
		}
	}

}
