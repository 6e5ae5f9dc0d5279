package dev.bloomstarter.lists;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.Observations.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/** A server whose first answer is blank lines without end. */
class StalledDownloadTests {

	private final AtomicInteger requests = new AtomicInteger();

	private final AtomicInteger hangUps = new AtomicInteger();

	// Without a length, and with one so small that the JDK would read on to reuse the
	// connection.
	@ParameterizedTest
	@ValueSource(ints = { 0, 50_000 })
	void aDownloadThatIsGivenUpClosesItsConnection(int length) throws IOException {
		HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
		ExecutorService threads = Executors.newCachedThreadPool();
		server.setExecutor(threads);
		server.createContext("/", (exchange) -> answer(exchange, length));
		server.start();
		try {
			inMemory("source.location=http://127.0.0.1:" + server.getAddress().getPort() + "/list.txt",
					"source.timeout=300ms")
				.run((context) -> {
					assertHolds(ready(context), List.of("listed"));
					eventually(() -> assertThat(hangUps).hasValue(1));
				});
		}
		finally {
			server.stop(0);
			threads.shutdown();
		}
	}

	private void answer(HttpExchange exchange, int length) throws IOException {
		if (requests.incrementAndGet() > 1) {
			exchange.sendResponseHeaders(200, 0);
			exchange.getResponseBody().write("listed\n".getBytes(StandardCharsets.UTF_8));
			exchange.close();
			return;
		}
		try {
			// As web servers do, unlike the JDK's.
			if ("close".equals(exchange.getRequestHeaders().getFirst("Connection"))) {
				exchange.getResponseHeaders().set("Connection", "close");
			}
			exchange.sendResponseHeaders(200, length);
			while (true) {
				exchange.getResponseBody().write('\n');
				exchange.getResponseBody().flush();
				LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
			}
		}
		catch (IOException ex) {
			hangUps.incrementAndGet();
		}
	}

}
