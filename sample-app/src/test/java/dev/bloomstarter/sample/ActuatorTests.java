package dev.bloomstarter.sample;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

import dev.bloomstarter.BloomFilterRegistry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT,
		properties = { "bloom.defaults.snapshot.enabled=false", "spring.datasource.url=jdbc:h2:mem:actuator",
				"management.endpoint.bloomfilters.access=unrestricted", "bloom.filters.emails.snapshot.enabled=true",
				"bloom.filters.growing.type=scalable", "bloom.filters.growing.expected-insertions=100",
				"bloom.filters.growing.snapshot.enabled=true", "bloom.filters.growing.journal.store=file",
				"bloom.filters.tiny.expected-insertions=10" })
@DirtiesContext
class ActuatorTests {

	@TempDir
	static Path directory;

	@Autowired
	private BloomFilterRegistry registry;

	private Client client;

	@DynamicPropertySource
	static void snapshotLocation(DynamicPropertyRegistry properties) {
		properties.add("bloom.filters.emails.snapshot.location",
				() -> directory.resolve("volume/emails.bloom").toString());
		properties.add("bloom.filters.growing.snapshot.location", () -> directory.resolve("growing.bloom").toString());
	}

	@BeforeEach
	void connect(@LocalServerPort int port) {
		client = new Client(port);
		client.awaitReady();
	}

	@Test
	void listsEveryFilter() {
		assertThat(client.get("/actuator/bloomfilters").json().get("filters").propertyNames())
			.containsExactly("blocked", "emails", "events", "growing", "tiny");
		assertThat(client.filter("blocked").get("type").asString()).isEqualTo("counting");
	}

	@Test
	void refusalsHaveTheirStatus() {
		assertThat(client.get("/actuator/bloomfilters/nothing").status()).isEqualTo(404);
		assertThat(client.operate("nothing", "save").status()).isEqualTo(404);
		assertThat(client.operate("emails", "clear").status()).isEqualTo(400);
		assertThat(client.operate("emails", "resume").status()).isEqualTo(409);
		assertThat(client.operate("events", "save").status()).isEqualTo(409);
		Client.Reply rebuild = client.operate("events", "rebuild");
		assertThat(rebuild.status()).isEqualTo(409);
		assertThat(rebuild.json().get("error").asString()).contains("without a source");
	}

	@Test
	void showsLayersAndGenerations() {
		registry.get("growing").addAll(LongStream.range(0, 5_000).toArray());
		registry.get("events").add("event");
		assertThat(client.filter("growing").get("layers").size()).isGreaterThan(1);
		assertThat(client.filter("events").get("generations").valueStream())
			.anyMatch((generation) -> generation.get("fillRatio").asDouble() > 0);
		assertThat(client.filter("emails").path("layers").isArray()).isFalse();
	}

	@Test
	void saturatedFilterHasFiniteNumbersAndLeavesTheApplicationUp() {
		registry.get("tiny").addAll(LongStream.range(0, 1_000_000).toArray());
		JsonNode tiny = client.filter("tiny");
		for (String field : List.of("fillRatio", "capacityUsed", "estimatedInsertions",
				"estimatedFalsePositiveProbability", "memoryBytes")) {
			assertThat(tiny.get(field).isNumber()).as(field).isTrue();
			assertThat(tiny.get(field).asDouble()).as(field).isFinite().isGreaterThan(0.99);
		}
		Client.Reply health = client.get("/actuator/health");
		assertThat(health.status()).isEqualTo(200);
		assertThat(health.json().at("/status").asString()).isEqualTo("UP");
		assertThat(health.json().at("/components/bloom/status").asString()).isEqualTo("DEGRADED");
		assertThat(healthReason("tiny")).contains("over capacity");
	}

	@Test
	void failedSaveIsReportedUntilOneSucceeds() throws IOException {
		assertThat(client.operate("emails", "save").json().at("/snapshot/sizeBytes").asLong())
			.isEqualTo(Files.size(directory.resolve("volume/emails.bloom")));
		Files.move(directory.resolve("volume"), directory.resolve("away"));
		assertThat(client.operate("emails", "save").status()).isEqualTo(500);
		assertThat(client.filter("emails").at("/snapshot/status").asString()).isEqualTo("FAILING");
		assertThat(healthReason("emails")).contains("saves are failing");
		Files.move(directory.resolve("away"), directory.resolve("volume"));
		assertThat(client.operate("emails", "save").json().at("/snapshot/status").asString()).isEqualTo("OK");
		assertThat(healthReason("emails")).isEmpty();
	}

	@Test
	void rowsImportedWhileSuspendedAreKnownAfterResume(@Autowired JdbcTemplate jdbc) {
		assertThat(client.operate("emails", "suspend").json().get("state").asString()).isEqualTo("SUSPENDED");
		jdbc.update("insert into account (email) values ('imported@example.com')");
		assertThat(client.check("imported@example.com").get("registered").asBoolean()).isTrue();
		assertThat(healthReason("emails")).contains("not ready");
		assertThat(client.operate("emails", "resume").status()).isEqualTo(200);
		client.awaitReady();
		assertThat(client.check("imported@example.com").get("registered").asBoolean()).isTrue();
		assertThat(client.check("unknown@example.com").get("databaseAsked").asBoolean()).isFalse();
	}

	@Test
	void rebuildPicksUpARowThatBypassedTheFilter(@Autowired JdbcTemplate jdbc) {
		jdbc.update("insert into blocked (email) values ('bypass@example.com')");
		assertThat(registry.get("blocked").mightContain("bypass@example.com")).isFalse();
		assertThat(client.operate("blocked", "rebuild").status()).isEqualTo(200);
		await().atMost(Client.PATIENCE).until(() -> registry.get("blocked").mightContain("bypass@example.com"));
	}

	@Test
@ExtendWith(OutputCaptureExtension.class)
void checkGivesTheAnswerAndItsAgeButNeverTheKey(CapturedOutput output) {
registry.get("emails").add("secret@example.com");
Client.Reply known = client.post("/actuator/bloomfilters/emails/check", Map.of("key", "secret@example.com"));
assertThat(known.json().get("answer").asString()).isEqualTo("maybe");
assertThat(known.json().get("stalenessMillis").asDouble()).isBetween(0.0, 30_000.0);
Client.Reply unknown = client.post("/actuator/bloomfilters/emails/check", Map.of("key", "other secret"));
assertThat(unknown.json().get("answer").asString()).isEqualTo("absent");
assertThat(known.text() + unknown.text() + output).doesNotContain("secret");
assertThat(client.operate("emails", "check").status()).isEqualTo(400);
assertThat(client.post("/actuator/bloomfilters/nothing/check", Map.of("key", "a")).status()).isEqualTo(404);
}

@Test
void anOperationNeedsNoBody() {
assertThat(client.post("/actuator/bloomfilters/emails/verify").status()).isEqualTo(200);
}

private String healthReason(String filter) {
		return client.get("/actuator/health").json().at("/components/bloom/details/" + filter + "/reason").asString("");
	}

}
