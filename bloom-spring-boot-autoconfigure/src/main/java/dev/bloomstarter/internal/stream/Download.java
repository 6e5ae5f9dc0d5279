package dev.bloomstarter.internal.stream;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Reads the journal's snapshot, piece by piece. */
final class Download extends InputStream {

	private final JournalCalls calls;

	private final StreamHead head;

	private ByteBuffer piece = ByteBuffer.allocate(0);

	private int pieces;

	Download(JournalCalls calls, StreamHead head) {
		this.calls = calls;
		this.head = head;
	}

	@Override
	public int read() throws IOException {
		return hasMore() ? Byte.toUnsignedInt(piece.get()) : -1;
	}

	@Override
	public int read(byte[] bytes, int offset, int length) throws IOException {
		if (!hasMore()) {
			return -1;
		}
		int count = Math.min(length, piece.remaining());
		piece.get(bytes, offset, count);
		return count;
	}

	private boolean hasMore() throws IOException {
		while (!piece.hasRemaining() && pieces < head.snapshotPieces()) {
			piece = calls.fetch(JournalScripts.GET_PIECE, head.version(), head.snapshotToken(), pieces++)
				.orElseThrow(Overtaken::new);
		}
		return piece.hasRemaining();
	}

}
