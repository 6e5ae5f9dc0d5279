package dev.bloomstarter.lists;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;

import com.sun.net.httpserver.HttpServer;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.list.Lists;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.ScriptedServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.SystemEnvironmentPropertySource;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;

@ExtendWith(OutputCaptureExtension.class)
class ListDownloadTests {

	private static final byte[] LIST = "a\nb\n".getBytes(StandardCharsets.UTF_8);

	private final ScriptedServer server = new ScriptedServer();

	ListDownloadTests() throws IOException {
	}

	@AfterEach
	void stop() throws IOException {
		server.close();
	}

	@ParameterizedTest
	@ValueSource(strings = { "/list.txt", "/list.gz", "/list.gz?by=me@example.org&sig=1" })
	void aPackedBodyLoadsWhateverItsName(String path) throws IOException {
		String body = new String(Lists.gzip(LIST), StandardCharsets.ISO_8859_1);
		server.answer((request) -> withHeader("Content-Encoding: gzip", reply(200, body)));
		assertLoads(inMemory("source.location=" + server.url(path)));
	}

	@Test
	void aRedirectMayLeadToAZip() throws IOException {
		String zip = new String(Lists.zip("a.txt", "a", "b.txt", "b"), StandardCharsets.ISO_8859_1);
		server.answer((request) -> request.contains("/latest") ? withHeader("Location: /2.zip", reply(302, ""))
				: reply(200, zip));
		assertLoads(inMemory("source.location=" + server.url("/latest")));
	}

	@Test
	void aGzipThatBreaksOffBetweenItsMembersFails() throws IOException {
		String member = new String(Lists.gzip(LIST), StandardCharsets.ISO_8859_1);
		server.answer((request) -> reply(200, member, 2 * member.length()));
		inMemory("source.location=" + server.url("/list.gz"))
			.run((context) -> assertThat(status(context).state()).isEqualTo(BloomFilterState.UNAVAILABLE));
	}

	@Test
	void headersAreSentWithEachLookAndDownloadAndNeverShown(CapturedOutput output) {
		server.answer((request) -> request.toLowerCase(Locale.ROOT).contains("x-api-key: hunter2")
				? withHeader("ETag: 1", reply(200, request.startsWith("HEAD") ? "" : "a\nb\n", 4)) : reply(401, ""));
		ApplicationContextRunner runner = inMemory("source.location=" + server.url("/list"), "source.follow=2ms");
		FilterContexts.with(runner, "source.headers.X-Api-Key=hunter3")
			.run((context) -> assertThat(status(context).reason()).contains("status 401").doesNotContain("hunter"));
		FilterContexts.with(runner, "source.headers.X-Api-Key=hunter2").run((context) -> {
			FilterContexts.until(() -> status(context).source().reads() > 4);
			assertThat(status(context).problems()).isEmpty();
			assertHolds(filter(context), List.of("a", "b"));
		});
		assertLoads(runner.withInitializer((context) -> context.getEnvironment()
			.getPropertySources()
			.addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment",
					Map.of("BLOOM_FILTERS_KEYS_SOURCE_HEADERS_X_API_KEY", "hunter2\n")))));
		assertThat(output).doesNotContain("hunter");
	}

	@Test
	void aBodyThatNeverEndsFailsAtTheTimeOut() throws IOException {
		HttpServer endless = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
		endless.createContext("/", (exchange) -> {
			exchange.sendResponseHeaders(200, 0);
			while (true) {
				exchange.getResponseBody().write(LIST);
			}
		});
		endless.start();
		try {
			inMemory("source.location=http://127.0.0.1:" + endless.getAddress().getPort(), "source.timeout=1s")
				.run((context) -> assertThat(status(context).reason())
					.contains("has not ended within 1000 ms (source.timeout)"));
		}
		finally {
			endless.stop(0);
		}
	}

	private static String withHeader(String header, String reply) {
		return reply.replaceFirst("\r\n", "\r\n" + header + "\r\n");
	}

	private static void assertLoads(ApplicationContextRunner runner) {
		runner.run((context) -> assertHolds(ready(context), List.of("a", "b")));
	}

}
