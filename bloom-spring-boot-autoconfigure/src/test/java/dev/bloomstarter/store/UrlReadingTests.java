package dev.bloomstarter.store;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.scenario.ScriptedServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.io.DefaultResourceLoader;

import static dev.bloomstarter.scenario.ScriptedServer.reply;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

@ExtendWith(OutputCaptureExtension.class)
class UrlReadingTests {

	private final ScriptedServer server;

	UrlReadingTests() throws IOException {
		this.server = new ScriptedServer();
	}

	@AfterEach
	void stop() throws IOException {
		server.close();
	}

	@ParameterizedTest
	@ValueSource(ints = { 404, 410 })
	void notFoundMeansNoSnapshotAndNoNote(int status) throws IOException {
		server.answer((request) -> reply(status, "a page"));
		assertThat(slot("/keys").read()).isEmpty();
		assertThat(slot("/keys").readNote()).isEmpty();
	}

	@ParameterizedTest
	@ValueSource(ints = { 204, 206, 301, 401, 403, 429, 500, 503 })
	void anyOtherStatusIsAFailure(int status) {
		server.answer((request) -> reply(status, ""));
		assertThatIOException().isThrownBy(slot("/keys")::read).withMessageContaining("status " + status);
		assertThatIOException().isThrownBy(slot("/keys")::readNote)
			.withMessageContainingAll("status " + status, ".state");
	}

	@Test
	void aServerThatHangsUpIsAFailure() {
		server.answer((request) -> "");
		assertThatIOException().isThrownBy(slot("/keys")::read);
		assertThatIOException().isThrownBy(slot("/keys")::readNote);
	}

	@Test
	void aSignedUrlThatAllowsOneGetIsReadAndHasNoNote() throws IOException {
		server.answer((request) -> request.startsWith("GET /keys?sig=1 ") ? reply(200, "content") : reply(403, ""));
		assertThat(text(slot("/keys?sig=1"))).isEqualTo("content");
		assertThat(slot("/keys?sig=1").readNote()).isEmpty();
		assertThatIOException().isThrownBy(slot("/keys?sig=2")::read);
	}

	@Test
	void credentialsAreSentAndNeverShown() throws IOException {
		String header = "Authorization: Basic " + Base64.getEncoder().encodeToString("me:hunter2".getBytes(ISO_8859_1));
		server.answer((request) -> request.contains(header) ? reply(200, "content") : reply(403, ""));
		assertThat(text(slotAt(server.url("/keys").replace("//", "//me:hunter2@")))).isEqualTo("content");
		assertThatIOException().isThrownBy(slotAt(server.url("/keys?t=hunter4").replace("//", "//me:hunter3@"))::read)
			.withNoCause()
			.withMessageNotContaining("hunter");
	}

	@ParameterizedTest
	@ValueSource(strings = { "Content-Length: 9\r\n\r\nfirst\n", "Content-Length: 9\r\n\r\n",
			"Transfer-Encoding: chunked\r\n\r\n6\r\nfirst\n\r\n" })
	void aBodyThatEndsEarlyIsAFailure(String rest) {
		server.answer((request) -> "HTTP/1.1 200 OK\r\n" + rest);
		assertThatIOException().isThrownBy(() -> text(slot("/keys")));
		assertThatIOException().isThrownBy(slot("/keys")::readNote);
	}

	@Test
	void aBodyOfUnknownLengthIsRead() throws IOException {
		server.answer((request) -> "HTTP/1.0 200 OK\r\n\r\ncontent");
		assertThat(text(slot("/keys"))).isEqualTo("content");
	}

	@Test
	void aListThatEndsEarlyIsLoadedAgain() {
		AtomicInteger downloads = new AtomicInteger();
		server.answer((request) -> reply(200,
				(request.startsWith("GET") && downloads.getAndIncrement() == 0) ? "first\n" : "first\nlast\n", 11));
		application("source.location=" + server.url("/keys.txt")).run((context) -> {
			BloomFilterRegistry registry = context.getBean(BloomFilterRegistry.class);
			await().until(() -> registry.status("keys").state() == BloomFilterState.READY);
			assertThat(registry.get("keys").mightContain("last")).isTrue();
			assertThat(registry.get("keys").mightContain("other")).isFalse();
		});
	}

	@Test
	void aSnapshotThatEndsEarlyIsUnreadableAndNotInvalid(CapturedOutput output) throws IOException {
		BloomFilter filter = BloomFilters.builder().expectedInsertions(1000).build();
		filter.add("key");
		ByteArrayOutputStream bytes = new ByteArrayOutputStream();
		filter.save(bytes);
		String whole = bytes.toString(ISO_8859_1);
		ApplicationContextRunner runner = application(
				"snapshot.location=" + server.url("/keys").replace("//", "//me:hunter2@"))
			.withPropertyValues("bloom.filters.keys.snapshot.on-invalid=empty");
		server.answer((request) -> request.contains(".state") ? reply(404, "")
				: reply(200, whole.substring(0, 500), whole.length()));
		runner.run((context) -> {
			assertThat(context).getFailure().hasMessageContaining("cannot be read");
			context.getStartupFailure().printStackTrace(System.out);
		});
		assertThat(output).doesNotContain("hunter2");
		server.answer((request) -> request.contains(".state") ? reply(404, "") : reply(200, whole));
		runner.run((context) -> {
			assertThat(context.getBean(BloomFilter.class).mightContain("key")).isTrue();
			assertThat(context.getBean(BloomFilter.class).mightContain("other")).isFalse();
		});
	}

	@Test
	void aDamagedJarIsAFailureAndAMissingEntryIsNot(@TempDir Path directory) throws IOException {
		Path jar = directory.resolve("keys.jar");
		try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
			out.putNextEntry(new ZipEntry("keys"));
			out.write('a');
		}
		assertThat(text(slotAt("jar:" + jar.toUri() + "!/keys"))).isEqualTo("a");
		assertThat(slotAt("jar:" + jar.toUri() + "!/other").read()).isEmpty();
		Path damaged = Files.writeString(directory.resolve("damaged.jar"), "no archive");
		assertThatIOException().isThrownBy(slotAt("jar:" + damaged.toUri() + "!/keys")::read);
	}

	private static ApplicationContextRunner application(String setting) {
		return new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(BloomAutoConfiguration.class))
			.withPropertyValues("bloom.filters.keys.expected-insertions=1000", "bloom.filters.keys." + setting);
	}

	private SnapshotSlot slot(String path) {
		return slotAt(server.url(path));
	}

	private static SnapshotSlot slotAt(String location) {
		return SnapshotStore.standard(new DefaultResourceLoader()).slot(location);
	}

	private static String text(SnapshotSlot slot) throws IOException {
		try (StoredSnapshot stored = slot.read().orElseThrow()) {
			return new String(stored.content().readAllBytes(), ISO_8859_1);
		}
	}

}
