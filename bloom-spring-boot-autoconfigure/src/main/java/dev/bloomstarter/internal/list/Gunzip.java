package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Unpacks every member of a gzip file (RFC 1952), and accounts for every byte. The JDK's
 * stream takes a pause or a damaged header after a member for the end.
 */
final class Gunzip extends InputStream {

	private final ByteBuffer input = ByteBuffer.allocate(1 << 14).limit(0);

	private final Inflater inflater = new Inflater(true);

	private final CRC32 checksum = new CRC32();

	private final InputStream in;

	Gunzip(InputStream in) throws IOException {
		this.in = in;
		readHeader();
	}

	@Override
	public int read() throws IOException {
		byte[] one = new byte[1];
		return (read(one, 0, 1) < 0) ? -1 : Byte.toUnsignedInt(one[0]);
	}

	@Override
	public int read(byte[] buffer, int offset, int length) throws IOException {
		int count = 0;
		while (count == 0 && length > 0) {
			if (inflater.finished() && !beginsAnotherMember()) {
				return -1;
			}
			check(hasInput());
			inflater.setInput(input);
			try {
				count = inflater.inflate(buffer, offset, length);
			}
			catch (DataFormatException ex) {
				check(false);
			}
			checksum.update(buffer, offset, count);
			check(!inflater.finished()
					|| (number(4) == (int) checksum.getValue() && number(4) == (int) inflater.getBytesWritten()));
		}
		return count;
	}

	private boolean beginsAnotherMember() throws IOException {
		// Some tools pad a file with zeros.
		while (hasInput() && input.get(input.position()) == 0) {
			input.get();
		}
		if (!hasInput()) {
			return false;
		}
		readHeader();
		inflater.reset();
		checksum.reset();
		return true;
	}

	private void readHeader() throws IOException {
		check(number(3) == 0x088B1F);
		int flags = number(1);
		// The time and the system, then any extra field, name, comment and checksum.
		number(6);
		number(((flags & 4) != 0) ? number(2) : 0);
		for (int texts = Integer.bitCount(flags & (8 | 16)); texts > 0;) {
			texts -= (number(1) == 0) ? 1 : 0;
		}
		number(flags & 2);
	}

	/** Reads that many bytes, the least significant first. */
	private int number(int bytes) throws IOException {
		int value = 0;
		for (int i = 0; i < bytes; i++) {
			check(hasInput());
			value |= Byte.toUnsignedInt(input.get()) << (Byte.SIZE * i);
		}
		return value;
	}

	private boolean hasInput() throws IOException {
		if (!input.hasRemaining()) {
			input.clear().limit(in.readNBytes(input.array(), 0, input.capacity()));
		}
		return input.hasRemaining();
	}

	private static void check(boolean sound) throws IOException {
		if (!sound) {
			throw new IOException("its gzip data is damaged, cut short, or followed by something else.");
		}
	}

	// The bytes are their opener's to close.
	@Override
	public void close() {
		inflater.end();
	}

}
