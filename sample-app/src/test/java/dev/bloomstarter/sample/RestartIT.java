package dev.bloomstarter.sample;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

import static org.assertj.core.api.Assertions.assertThat;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs SIGTERM")
class RestartIT {

	// Only the save at shutdown can then have written the snapshot.
	private static final String NO_SCHEDULED_SAVE = "--bloom.defaults.snapshot.interval=1h";

	@TempDir
	Path directory;

	@Test
	void keysComeBackFromTheSnapshotAfterSigtermAndARefusedSecondWriter() throws IOException {
		try (SampleProcess first = new SampleProcess(directory, NO_SCHEDULED_SAVE)) {
			Client client = first.awaitClient();
			client.awaitReady();
			assertSecondWriterIsRefused();
			assertThat(client.signUp("ada@example.com").status()).isEqualTo(201);
			client.post("/blocked", Map.of("email", "spam@example.com"));
			assertThat(client.delivers("event-1")).isTrue();
			assertThat(first.terminate()).isEqualTo(143);
		}
		assertThat(directory.resolve("data/emails.bloom")).isNotEmptyFile();
		try (SampleProcess second = new SampleProcess(directory, NO_SCHEDULED_SAVE)) {
			Client client = second.awaitClient();
			client.awaitReady();
			for (String name : List.of("emails", "blocked")) {
				JsonNode filter = client.filter(name);
				assertThat(filter.at("/state").asString()).isEqualTo("READY");
				assertThat(filter.at("/snapshot/restored").asString()).isEqualTo("CLEAN");
				assertThat(filter.at("/snapshot/status").asString()).isEqualTo("OK");
				assertThat(filter.at("/source/keys").asLong()).as("keys read from the database").isOne();
				assertThat(filter.at("/fillRatio").asDouble()).isPositive();
			}
			assertThat(client.check("ada@example.com").get("registered").asBoolean()).isTrue();
			assertThat(client.check("bob@example.com").get("databaseAsked").asBoolean()).isFalse();
			assertThat(client.signUp("spam@example.com").status()).isEqualTo(403);
			// This filter has no source, so nothing but its snapshot knows the event.
			assertThat(client.delivers("event-1")).isFalse();
			assertThat(client.delivers("event-2")).isTrue();
			assertThat(client.get("/actuator/health").json().at("/components/bloom/details/emails/snapshot").asString())
				.isEqualTo("OK");
		}
	}

	// It gets a database of its own, or H2's lock could be what stops it.
	private void assertSecondWriterIsRefused() throws IOException {
		try (SampleProcess rival = new SampleProcess(directory, "--spring.datasource.url=jdbc:h2:mem:rival",
				"--bloom.defaults.snapshot.lock-timeout=200ms")) {
			assertThat(rival.awaitExit()).isEqualTo(1);
			assertThat(rival.log()).contains("APPLICATION FAILED TO START", "another process holds", "blocked.bloom");
		}
	}

}
