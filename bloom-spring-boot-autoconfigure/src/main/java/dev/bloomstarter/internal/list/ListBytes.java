package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

import dev.bloomstarter.internal.http.HttpBody;

/** A file's bytes with their checksum, which end when their read is given up. */
final class ListBytes extends CheckedInputStream {

	/** How long a download may be whose server has not said where it ends. */
	static final long MOST_UNANNOUNCED_BYTES = 1L << 30;

	private final long startNanos = System.nanoTime();

	private final BooleanSupplier aborted;

	private final boolean mayBeEndless;

	private final Duration timeout;

	private long received;

	/** Takes how long such a download may last, or zero for no limit. */
	ListBytes(InputStream in, BooleanSupplier aborted, Duration timeout) {
		super(in, new CRC32C());
		this.aborted = aborted;
		this.mayBeEndless = in instanceof HttpBody body && !body.hasLength();
		this.timeout = timeout;
	}

	@Override
	public int read(byte[] buffer, int offset, int length) throws IOException {
		// The sink never gets to refuse a read that gives bytes but no keys.
		if (aborted.getAsBoolean()) {
			throw new CancellationException("The read was given up");
		}
		if (mayBeEndless && (received > MOST_UNANNOUNCED_BYTES
				|| (!timeout.isZero() && System.nanoTime() - startNanos > timeout.toNanos()))) {
			throw new IOException("it has no Content-Length, and has not ended within "
					+ ((received > MOST_UNANNOUNCED_BYTES) ? "1 GiB" : timeout.toMillis() + " ms (source.timeout)")
					+ ". Have the server give its length, or download it to a file.");
		}
		int count = super.read(buffer, offset, length);
		received += count;
		return count;
	}

	// Spares a file two system calls for each read.
	@Override
	public int available() {
		return 0;
	}

}
