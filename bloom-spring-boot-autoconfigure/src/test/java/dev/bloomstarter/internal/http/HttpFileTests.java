package dev.bloomstarter.internal.http;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.http.HttpTimeoutException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.scenario.ScriptedServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.bloomstarter.scenario.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HttpFileTests {

	private final ScriptedServer server = new ScriptedServer();

	private final List<String> requests = new CopyOnWriteArrayList<>();

	HttpFileTests() throws IOException {
	}

	@AfterEach
	void stop() throws IOException {
		server.close();
	}

	@ParameterizedTest
	@ValueSource(strings = { "", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nfirst" })
	void aSilentServerTimesOutAndIsLeft(String start) throws IOException {
		server.stallAfter(start);
		assertThatExceptionOfType(HttpTimeoutException.class).isThrownBy(() -> text(impatient()));
		// The server takes no second request until the first has hung up.
		server.answer((request) -> reply(200, "content"));
		assertThat(text(file(server.url("/keys")))).isEqualTo("content");
	}

	@Test
	void aLookAtASilentServerTimesOut() {
		server.stallAfter("");
		assertThatExceptionOfType(HttpTimeoutException.class).isThrownBy(() -> impatient().version());
	}

	@Test
	void headersAndCredentialsFollowARedirectOnlyOnTheirOwnServer() throws IOException {
		try (ScriptedServer other = new ScriptedServer()) {
			other.answer((request) -> noting(request, reply(200, "content")));
			server.answer(
					(request) -> noting(request, redirect(request.contains("/latest") ? "v2" : other.url("/file"))));
			assertThat(text(file(server.url("/latest").replace("//", "//me:hunter2@")))).isEqualTo("content");
		}
		assertThat(requests).hasSize(3);
		assertThat(requests.subList(0, 2))
			.allMatch((each) -> each.contains("X-Api-Key: secret") && each.contains("Basic"));
		assertThat(requests.get(2)).startsWith("GET /file ").doesNotContain("secret", "Basic");
	}

	@ParameterizedTest
	@CsvSource({ "/again?sig=secret, more than 20 times", "file:///secret, another protocol",
			"secret:x, another protocol" })
	void aRedirectThatLeadsNowhereIsAFailure(String location, String reason) {
		server.answer((request) -> redirect(location));
		assertThatIOException().isThrownBy(() -> text(file(server.url("/keys"))))
			.withMessageContaining(reason)
			.withMessageNotContaining("secret");
	}

	@ParameterizedTest
	@CsvSource({ "p%40ss%2Fw%C3%B6rd+, p@ss/wörd+", "100%, 100%" })
	void aPasswordIsDecoded(String encoded, String password) throws IOException {
		String header = "Basic "
				+ Base64.getEncoder().encodeToString(("me:" + password).getBytes(StandardCharsets.UTF_8));
		server.answer((request) -> reply(request.contains(header) ? 200 : 401, "content"));
		assertThat(text(file(server.url("/keys").replace("//", "//me:" + encoded + "@")))).isEqualTo("content");
	}

	@Test
	void aQueryIsSentAsItIsWhereAUriAllowsThat() throws IOException {
		server.answer((request) -> noting(request, reply(200, "content")));
		text(file(server.url("/keys?by=me@example.org&sig=a%2Fb&types=a|b")));
		assertThat(requests).singleElement()
			.asString()
			.startsWith("GET /keys?by=me@example.org&sig=a%2Fb&types=a%7Cb ");
	}

	@Test
	void aHeaderThatIsMoreThanOneLineIsRefusedUnseen() {
		assertThatExceptionOfType(InvalidSettingException.class)
			.isThrownBy(() -> RequestHeaders.checked(Map.of("X-Api-Key", "secret\r\nOther: b")))
			.withMessageNotContaining("secret")
			.withNoCause();
	}

	private String noting(String request, String reply) {
		requests.add(request);
		return reply;
	}

	private static String redirect(String location) {
		return reply(302, "a page").replaceFirst("\r\n", "\r\nLocation: " + location + "\r\n");
	}

	private HttpFile impatient() throws IOException {
		return new HttpFile(new URL(server.url("/keys")), Map.of(), Duration.ofMillis(200));
	}

	private static HttpFile file(String url) throws IOException {
		return new HttpFile(new URL(url), Map.of("X-Api-Key", "secret"));
	}

	private static String text(HttpFile file) throws IOException {
		try (InputStream in = file.open().orElseThrow()) {
			return new String(in.readAllBytes(), StandardCharsets.UTF_8);
		}
	}

}
