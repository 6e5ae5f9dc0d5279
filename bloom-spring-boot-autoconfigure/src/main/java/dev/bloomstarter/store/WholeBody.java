package dev.bloomstarter.store;

import java.io.IOException;
import java.io.InputStream;

import org.jspecify.annotations.Nullable;

/**
 * A download that fails if it ends short of its announced length, which JDK 17 takes for
 * an ordinary end.
 * <p>
 * Between the parts of a file, {@code GZIPInputStream} stops if nothing is available, and
 * swallows a failure. So something is available until the end, and closing fails again.
 */
final class WholeBody extends InputStream {

	private final InputStream in;

	private final long announced;

	private long received;

	private boolean ended;

	private @Nullable IOException failure;

	/** Takes a negative length for an unknown one. */
	WholeBody(InputStream in, long announced) {
		this.in = in;
		this.announced = announced;
	}

	@Override
	public int read() throws IOException {
		byte[] one = new byte[1];
		return (read(one, 0, 1) < 0) ? -1 : Byte.toUnsignedInt(one[0]);
	}

	@Override
	public int read(byte[] buffer, int offset, int length) throws IOException {
		try {
			int count = in.read(buffer, offset, length);
			ended = count < 0;
			received += Math.max(count, 0);
			// No EOFException, which would mean that the file itself is cut short.
			if (ended && received < announced) {
				throw new IOException("the download ended after " + received + " of " + announced + " bytes");
			}
			return count;
		}
		catch (IOException ex) {
			failure = ex;
			throw ex;
		}
	}

	@Override
	public int available() {
		return ended ? 0 : 1;
	}

	@Override
	public void close() throws IOException {
		in.close();
		if (failure != null) {
			throw new IOException("the download broke off: " + failure.getMessage());
		}
	}

}
