package dev.bloomstarter.scenario;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import org.jspecify.annotations.Nullable;

/** Publishes one file, in a directory and over HTTP on loopback. */
public final class Publisher implements AutoCloseable {

	public final Path file;

	public final AtomicInteger downloads = new AtomicInteger();

	public final AtomicInteger looks = new AtomicInteger();

	public volatile boolean tagged = true;

	public volatile boolean allowsHead = true;

	/** What a cache gives for a download, while looks reach the file. */
	public volatile byte @Nullable [] cached;

	private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

	public Publisher(Path file) throws IOException {
		this.file = file;
		server.createContext("/", this::answer);
		server.start();
	}

	public String location(boolean overHttp) {
		return overHttp ? "http://127.0.0.1:" + server.getAddress().getPort() + "/file?token=hunter2" : file.toString();
	}

	public void publish(byte[] bytes) throws IOException {
		Files.move(Files.write(file.resolveSibling(".next"), bytes), file, StandardCopyOption.ATOMIC_MOVE);
	}

	public void publish(String text) throws IOException {
		publish(text.getBytes(StandardCharsets.UTF_8));
	}

	/** Waits for enough looks that a change would have been acted on. */
	public void awaitLooks() {
		int enough = looks.get() + 4;
		FilterContexts.until(() -> looks.get() >= enough);
	}

	private void answer(HttpExchange exchange) throws IOException {
		try (exchange) {
			boolean head = exchange.getRequestMethod().equals("HEAD");
			if (!Files.exists(file) || (head && !allowsHead)) {
				exchange.sendResponseHeaders(Files.exists(file) ? 403 : 404, -1);
				return;
			}
			byte[] old = cached;
			byte[] body = (old != null && !head) ? old : Files.readAllBytes(file);
			if (tagged) {
				exchange.getResponseHeaders().add("ETag", "\"" + Arrays.hashCode(body) + "\"");
				// As from mirrors, no two of which agree.
				exchange.getResponseHeaders()
					.add("Last-Modified", DateTimeFormatter.RFC_1123_DATE_TIME
						.format(Instant.ofEpochSecond(looks.get()).atZone(ZoneOffset.UTC)));
			}
			boolean ranged = exchange.getRequestHeaders().containsKey("Range");
			((head || ranged) ? looks : downloads).incrementAndGet();
			int length = ranged ? 1 : body.length;
			exchange.sendResponseHeaders(ranged ? 206 : 200, (head || length == 0) ? -1 : length);
			if (!head && length > 0) {
				exchange.getResponseBody().write(body, 0, length);
			}
		}
	}

	@Override
	public void close() {
		server.stop(0);
	}

}
