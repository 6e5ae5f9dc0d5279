package dev.bloomstarter.internal.stream;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;

/** Puts a snapshot into Redis, in pieces that never hold the server up. */
final class Upload extends OutputStream {

	private static final int PIECE_BYTES = 256 * 1024 - 64;

	// Lua's numbers are doubles.
	private final long token = new SecureRandom().nextLong(1, 1L << 52);

	private final JournalCalls calls;

	private final long version;

	private final Purpose purpose;

	private final Position copy;

	private final ByteBuffer piece = ByteBuffer.allocate(PIECE_BYTES);

	private int pieces;

	Upload(JournalCalls calls, long version, Purpose purpose, Position copy) {
		this.calls = calls;
		this.version = version;
		this.purpose = purpose;
		this.copy = copy;
	}

	@Override
	public void write(int value) throws IOException {
		write(new byte[] { (byte) value }, 0, 1);
	}

	@Override
	public void write(byte[] bytes, int offset, int length) throws IOException {
		for (int done = 0; done < length;) {
			if (!piece.hasRemaining()) {
				send();
			}
			int count = Math.min(length - done, piece.remaining());
			piece.put(bytes, offset + done, count);
			done += count;
		}
	}

	/**
	 * Makes what was written the journal's snapshot.
	 * @param reach the last entry of which it may have anything
	 */
	void publish(long size, long reach) throws IOException {
		send();
		check(calls.run(JournalScripts.PUBLISH, version, token, pieces, size, purpose, copy.epoch(), copy.number(),
				copy.time(), copy.bytes(), reach));
	}

	private void send() throws IOException {
		boolean rescue = purpose == Purpose.RESCUE;
		check(calls.run(JournalScripts.PUT_PIECE, version, token,
				rescue ? Math.max(copy.time(), purpose.rank) : purpose.rank, rescue, pieces++,
				Arrays.copyOf(piece.array(), piece.position())));
		piece.clear();
	}

	private static void check(boolean taken) throws Overtaken {
		if (!taken) {
			throw new Overtaken();
		}
	}

	/** Why a snapshot is saved. One of a higher rank displaces another's upload. */
	enum Purpose {

		/** The journal has grown, or the copy has been rebuilt. */
		ROUTINE(0),

		/** By hand. */
		REQUEST(1),

		/** Redis has no snapshot, and the copy is to stand in, whatever it lacks. */
		ACCEPT(2),

		/** The copy has adds that Redis has lost. The more recent copy ranks higher. */
		RESCUE(3);

		private final int rank;

		Purpose(int rank) {
			this.rank = rank;
		}

	}

}
