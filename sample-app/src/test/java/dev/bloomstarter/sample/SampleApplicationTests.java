package dev.bloomstarter.sample;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.JdbcTemplate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT,
		properties = { "bloom.defaults.snapshot.enabled=false", "spring.datasource.url=jdbc:h2:mem:routes",
				"bloom.filters.emails.expected-insertions=20000", "bloom.defaults.rebuild.grace=0s" })
@TestMethodOrder(OrderAnnotation.class)
class SampleApplicationTests {

	private Client client;

	@BeforeEach
	void connect(@LocalServerPort int port) {
		client = new Client(port);
		client.awaitReady();
	}

	@Test
	void onlyAKnownAddressReachesTheDatabase() {
		assertThat(client.check("ada+1@example.com").toString()).isEqualTo("""
				{"email":"ada+1@example.com","registered":false,"databaseAsked":false}""");
		assertThat(client.signUp(" Ada+1@Example.com ").status()).isEqualTo(201);
		assertThat(client.check("ADA+1@example.com").toString()).isEqualTo("""
				{"email":"ada+1@example.com","registered":true,"databaseAsked":true}""");
		assertThat(client.signUp("ada+1@example.com").status()).isEqualTo(409);
		assertThat(client.filter("emails").at("/guard/callsSpared").asLong()).isPositive();
	}

	@Test
	void aRowFromPlainSqlBecomesKnown(@Autowired JdbcTemplate jdbc) {
		assertThat(client.check("plain@example.com").get("databaseAsked").asBoolean()).isFalse();
		jdbc.update("insert into account (email) values ('plain@example.com')");
		await().atMost(Client.PATIENCE).until(() -> client.check("plain@example.com").get("registered").asBoolean());
		// A filter that is not ready would have let the query through as well.
		assertThat(client.check("other@example.com").get("databaseAsked").asBoolean()).isFalse();
		assertThat(client.filter("emails").get("stalenessMillis").isNumber()).isTrue();
	}

	@Test
	void oneOfRacingSignUpsWins() {
		assertThat(IntStream.range(0, 8).parallel().mapToObj((i) -> client.signUp("race@example.com").status()))
			.containsOnly(201, 409)
			.containsOnlyOnce(201);
	}

	@Test
	void unblockingTakesAnAddressOutOfTheCountingFilter() {
		Map<String, String> spam = Map.of("email", "spam@example.com");
		String path = "/blocked" + Client.query("spam@example.com");
		assertThat(client.post("/blocked", spam).json().get("changed").asBoolean()).isTrue();
		assertThat(client.post("/blocked", spam).json().get("changed").asBoolean()).isFalse();
		assertThat(client.get(path).json().get("blocked").asBoolean()).isTrue();
		assertThat(client.signUp("spam@example.com").status()).isEqualTo(403);
		assertThat(client.delete(path).json().get("changed").asBoolean()).isTrue();
		assertThat(client.delete(path).json().get("changed").asBoolean()).isFalse();
		assertThat(client.get(path).json().get("databaseAsked").asBoolean()).isFalse();
		assertThat(client.signUp("spam@example.com").status()).isEqualTo(201);
	}

	// Last, since it fills the filter that the other tests need nearly empty.
	@Test
	@Order(Integer.MAX_VALUE)
	void generatedAddressesGiveAMeasuredRateNearTheEstimate() {
		JsonNode result = client.post("/signups/generated", Map.of("count", 20_000)).json();
		assertThat(result.get("added").asInt()).isEqualTo(20_000);
		assertThat(result.get("configuredRate").asDouble()).isEqualTo(0.01);
		assertThat(result.get("capacityUsed").asDouble()).isCloseTo(1, within(0.03));
		assertThat(result.get("measuredRate").asDouble()).isPositive()
			.isCloseTo(result.get("estimatedRate").asDouble(), within(0.002));
	}

	@ParameterizedTest
	@ValueSource(ints = { -1, 0, 100_001 })
	void countOutsideTheLimitIsRefused(int count) {
		assertRefused(client.post("/signups/generated", Map.of("count", count)), "count must be from 1 to 100000");
	}

	@Test
	void badInputIsRefusedByName() {
		for (String email : List.of("", "no-at-sign", "two words@example.com", "a".repeat(250) + "@example.com")) {
			assertRefused(client.signUp(email), "email must look like");
		}
		assertRefused(client.get("/signups"), "email must look like");
		assertRefused(client.post("/signups/generated", Map.of()), "count must be");
		assertRefused(client.post("/webhooks", Map.of()), "id must not be empty");
	}

	@Test
	void quotesInAnAddressStayText() {
		String email = "o'neil';--<b>@example.com";
		assertThat(client.signUp(email).status()).isEqualTo(201);
		assertThat(client.check(email).get("registered").asBoolean()).isTrue();
	}

	@Test
	void repeatedEventIsDropped() {
		assertThat(Stream.of("a", "b", "a")
			.map((id) -> client.post("/webhooks", Map.of("id", id)).json().get("accepted").asBoolean()))
			.containsExactly(true, true, false);
	}

	@Test
	void pageAndItsFilesAreServed() {
		assertThat(client.get("/").text()).contains("page.js", "page.css").doesNotContain("://");
		assertThat(client.get("/page.js").text()).contains("actuator/bloomfilters").doesNotContain("innerHTML");
		assertThat(client.get("/page.css").status()).isEqualTo(200);
	}

	@ParameterizedTest
	@ValueSource(strings = { "save", "rebuild", "suspend", "resume", "verify", "check" })
	void endpointHasNoOperationsByDefault(String operation) {
		assertThat(client.operate("emails", operation).status()).isEqualTo(404);
		assertThat(client.filter("emails").get("state").asString()).isEqualTo("READY");
	}

	@Test
	void snapshotsAreOff() {
		assertThat(client.filter("emails").at("/snapshot/status").asString()).isEqualTo("NONE");
		assertThat(client.filter("emails").at("/snapshot/location").isString()).isFalse();
	}

	private static void assertRefused(Client.Reply reply, String detail) {
		assertThat(reply.status()).isEqualTo(400);
		assertThat(reply.json().get("detail").asString()).contains(detail);
	}

}
