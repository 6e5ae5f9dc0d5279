package dev.bloomstarter.sample;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

class RedisProfileIT {

	@TempDir
	Path directory;

	private Process redis;

	@AfterEach
	void killRedis() {
		if (redis != null) {
			redis.destroyForcibly().onExit().join();
		}
	}

	@Test
	void anAddressStaysRegisteredWhileRedisIsDownAndAfterItComesBackEmpty() throws IOException {
		int port = freePort();
		startRedis(port);
		try (SampleProcess sample = new SampleProcess(directory, "--spring.profiles.active=redis",
				"--spring.data.redis.port=" + port, "--bloom.redis.timeout=2s")) {
			Client client = sample.awaitClient();
			client.awaitReady();
			assertThat(client.filter("emails").get("backend").asString()).isEqualTo("redis");
			assertThat(client.signUp("ada@example.com").status()).isEqualTo(201);
			// A row in the default profile's table would be missing from its snapshot.
			assertThat(directory.resolve("data").toFile().list()).containsExactly("redis");
			assertThat(client.check("bob@example.com").get("databaseAsked").asBoolean()).isFalse();
			await().until(() -> client.get("/actuator/metrics/bloom.filter.fill.ratio?tag=filter:emails")
				.json()
				.at("/measurements/0/value")
				.asDouble() > 0);

			killRedis();
			assertThat(client.check("ada@example.com").get("registered").asBoolean()).isTrue();
			assertThat(client.check("bob@example.com").get("databaseAsked").asBoolean()).isTrue();
			assertThat(client.get("/actuator/health").json().at("/components/bloom/status").asString())
				.isEqualTo("DEGRADED");

			startRedis(port);
			client.awaitReady();
			assertThat(client.check("ada@example.com").get("registered").asBoolean()).isTrue();
			assertThat(client.check("bob@example.com").get("databaseAsked").asBoolean()).isFalse();
		}
	}

	// H2 reuses the space in its file after 45 seconds. The shared profile has the default one's database.
@Test
void aKillAfterAnIdleMinuteLosesNoRowInAnyProfile() throws IOException {
int port = freePort();
startRedis(port);
String[] onRedis = { "--spring.profiles.active=redis", "--spring.data.redis.port=" + port, "--bloom.redis.timeout=2s" };
for (boolean killed : new boolean[] { false, true }) {
try (SampleProcess plain = new SampleProcess(directory); SampleProcess other = new SampleProcess(directory, onRedis)) {
List<Client> clients = List.of(plain.awaitClient(), other.awaitClient());
clients.forEach(Client::awaitReady);
if (!killed) {
clients.forEach((client) -> client.post("/blocked", Map.of("email", "forgiven@example.com")));
await().pollDelay(Duration.ofSeconds(55)).atMost(Client.PATIENCE).until(() -> true);
}
for (Client client : clients) {
assertThat(client.signUp("ada@example.com").status()).isEqualTo(killed ? 409 : 201);
assertThat(client.post("/blocked", Map.of("email", "spam@example.com")).json().get("changed").asBoolean()).isEqualTo(!killed);
assertThat(client.delete("/blocked" + Client.query("forgiven@example.com")).json().get("changed").asBoolean()).isEqualTo(!killed);
}
}
}
}

@Test
void aRepeatIsDroppedByAnotherInstanceEvenAfterRedisComesBackEmpty() throws IOException {
		int port = freePort();
		startRedis(port);
		String[] shared = { "--spring.profiles.active=shared", "--spring.data.redis.port=" + port,
				"--bloom.redis.timeout=2s", "--bloom.redis.settle-time=1s",
				"--bloom.redis.create-empty-until=2999-01-01T00:00:00Z", "--bloom.filters.events.max-staleness=0" };
		try (SampleProcess one = new SampleProcess(Files.createDirectory(directory.resolve("one")), shared);
				SampleProcess two = new SampleProcess(Files.createDirectory(directory.resolve("two")), shared)) {
			Client first = one.awaitClient();
			Client second = two.awaitClient();
			first.awaitReady();
			second.awaitReady();
			assertThat(first.delivers("event-1")).isTrue();
			assertThat(second.delivers("event-1")).isFalse();

			killRedis();
			startRedis(port);
			await().atMost(Client.PATIENCE)
				.until(() -> second.filter("events").at("/snapshot/addsMissingSince").isString());
			second.awaitReady();
			assertThat(second.delivers("event-1")).isFalse();
			assertThat(second.delivers("event-2")).isTrue();
		}
	}

	private void startRedis(int port) throws IOException {
		redis = new ProcessBuilder(Programs.find("redis-server").getPath(), "--bind", "127.0.0.1", "--port",
				String.valueOf(port), "--save", "")
			.directory(directory.toFile())
			.redirectOutput(ProcessBuilder.Redirect.DISCARD)
			.start();
	}

	static int freePort() throws IOException {
		try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
			return socket.getLocalPort();
		}
	}

}
