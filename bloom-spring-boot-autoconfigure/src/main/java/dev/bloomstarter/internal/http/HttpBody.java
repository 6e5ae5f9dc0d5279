package dev.bloomstarter.internal.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;

/**
 * A response's body as it arrives. The client's own stream has no time-out, and on JDK 17
 * ignores an interrupt. Closing it early closes the connection.
 */
public final class HttpBody extends InputStream {

	private static final int PARTS_AHEAD = 32;

	final int status;

	final HttpHeaders headers;

	private final Duration timeout;

	private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();

	private volatile Flow.@Nullable Subscription subscription;

	private volatile boolean closed;

	private long partsTaken;

	private Arrival current = new Arrival(new ArrayDeque<>(), false, null);

	HttpBody(HttpResponse<Flow.Publisher<List<ByteBuffer>>> response, Duration timeout) {
		this.status = response.statusCode();
		this.headers = response.headers();
		this.timeout = timeout;
		response.body().subscribe(new Receiver());
	}

	/**
	 * Returns the version of content that was opened after a look. A cache may have
	 * answered the look with a new tag, and the download with the old body and its tag.
	 */
	public static String versionOf(InputStream content, String looked) {
		if (content instanceof HttpBody body && body.tag().filter((tag) -> !looked.startsWith(tag + " ")).isPresent()) {
			return body.version().orElseThrow();
		}
		return looked;
	}

	/** Returns whether the server has said where it ends. */
	public boolean hasLength() {
		return headers.firstValue("Content-Length").isPresent();
	}

	boolean isContent() {
		return status == 200 || status == 203;
	}

	boolean isNotFound() {
		return status == 404 || status == 410;
	}

	Optional<String> version() {
		Optional<String> size = headers.firstValue("Content-Range")
			.map((range) -> range.substring(range.indexOf('/') + 1))
			.or(() -> headers.firstValue("Content-Length"));
		return tag().map((tag) -> tag + " " + size.orElse(null));
	}

	// Not both: mirrors date the same content differently.
	private Optional<String> tag() {
		return headers.firstValue("ETag").or(() -> headers.firstValue("Last-Modified"));
	}

	@Override
	public int read() throws IOException {
		ByteBuffer bytes = unread();
		return (bytes != null) ? Byte.toUnsignedInt(bytes.get()) : -1;
	}

	@Override
	public int read(byte[] buffer, int offset, int length) throws IOException {
		if (length == 0) {
			return 0;
		}
		ByteBuffer bytes = unread();
		if (bytes == null) {
			return -1;
		}
		int count = Math.min(length, bytes.remaining());
		bytes.get(buffer, offset, count);
		return count;
	}

	/** Returns the next bytes, or {@code null} at the end. */
	private @Nullable ByteBuffer unread() throws IOException {
		while (true) {
			ByteBuffer bytes = current.buffers().peek();
			if (bytes != null && bytes.hasRemaining()) {
				return bytes;
			}
			// No EOFException, which would mean that the file itself is cut short.
			if (current.failure() != null) {
				throw new IOException("the download broke off: " + current.failure().getMessage());
			}
			if (current.last()) {
				return null;
			}
			if (current.buffers().poll() == null) {
				current = awaitArrival();
				// Many at a time, since each request wakes the client's threads.
				if (++partsTaken % PARTS_AHEAD == 0) {
					Objects.requireNonNull(subscription).request(PARTS_AHEAD);
				}
			}
		}
	}

	private Arrival awaitArrival() throws IOException {
		try {
			Arrival next = arrivals.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
			if (next == null) {
				throw new HttpTimeoutException("the server sent nothing for " + timeout.toMillis() + " ms");
			}
			return next;
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new InterruptedIOException();
		}
	}

	@Override
	public void close() {
		closed = true;
		Optional.ofNullable(subscription).ifPresent(Flow.Subscription::cancel);
	}

	private record Arrival(Queue<ByteBuffer> buffers, boolean last, @Nullable Throwable failure) {
	}

	private final class Receiver implements Flow.Subscriber<List<ByteBuffer>> {

		@Override
		public void onSubscribe(Flow.Subscription source) {
			subscription = source;
			if (closed) {
				source.cancel();
			}
			else {
				source.request(2 * PARTS_AHEAD);
			}
		}

		@Override
		public void onNext(List<ByteBuffer> buffers) {
			arrivals.add(new Arrival(new ArrayDeque<>(buffers), false, null));
		}

		@Override
		public void onError(Throwable failure) {
			arrivals.add(new Arrival(new ArrayDeque<>(), true, failure));
		}

		@Override
		public void onComplete() {
			arrivals.add(new Arrival(new ArrayDeque<>(), true, null));
		}

	}

}
