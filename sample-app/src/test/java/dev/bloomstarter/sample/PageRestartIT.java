package dev.bloomstarter.sample;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

import static dev.bloomstarter.sample.Page.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/** The page in a browser, while the sample is stopped, killed and started again. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs signals")
class PageRestartIT {

	private static final String NO_JOURNAL = "--bloom.filters.events.journal.store=none";

	@AutoClose
	private static Browser browser;

	@TempDir
	Path directory;

	@BeforeAll
	static void startBrowser() {
		browser = new Browser();
	}

	@Test
	void aCardSaysHowItsFilterWasRestored() throws IOException {
		try (SampleProcess first = new SampleProcess(directory, "--bloom.defaults.snapshot.interval=1h",
				"--management.endpoint.bloomfilters.access=unrestricted")) {
			Client client = first.awaitClient();
			Page page = open(client);
			assertThat(page.card("emails")).contains("Started without a snapshot.");
			page.submit("Sign up");
			assertThat(page.card("events")).contains("Started without a snapshot.").doesNotContain("journal");
			// The only save comes first, so nothing but the journal knows the event.
			assertThat(client.operate("events", "save").status()).isEqualTo(200);
			assertThat(page.submit("Deliver")).isEqualTo("event-1 was accepted.");
			assertThat(first.killAfter(0)).isEqualTo(137);
		}
		try (SampleProcess replayed = new SampleProcess(directory)) {
			Page page = open(replayed.awaitClient());
			assertThat(page.card("events")).contains("Restored after a crash.", "lost nothing")
				.doesNotContain("missing");
			assertThat(page.submit("Deliver")).isEqualTo("event-1 was dropped as a repeat.");
			page.type("event", "event-2");
			assertThat(page.submit("Deliver")).isEqualTo("event-2 was accepted.");
			replayed.terminate();
		}
		try (SampleProcess afterStop = new SampleProcess(directory, NO_JOURNAL,
				"--management.endpoint.health.show-details=never")) {
			Page page = open(afterStop.awaitClient());
			assertThat(page.card("events")).contains("Restored after a clean stop.").doesNotContain("missing");
			assertThat(page.badge("events").getText()).as("without health's details").isEqualTo("UNKNOWN");
		}
		// Closing killed that run. Only emails also has its snapshot damaged.
		Files.writeString(directory.resolve("data/emails.bloom"), "<b>damaged</b>");
		try (SampleProcess afterKill = new SampleProcess(directory, NO_JOURNAL)) {
			Client client = afterKill.awaitClient();
			Page page = open(client);
			assertThat(page.card("blocked")).contains("Restored after a crash.").doesNotContain("missing");
			assertThat(page.card("events"))
				.containsPattern("Restored after a crash\\. Adds since .*\\d:\\d\\d.* may be missing\\.")
				.containsOnlyOnce("may be missing");
			assertThat(page.article("events").findElement(By.tagName("time")).getDomAttribute("datetime"))
				.isEqualTo(client.filter("events").at("/snapshot/addsMissingSince").asString());
			assertThat(page.card("emails")).contains("Started afresh, as its snapshot was refused.",
					client.filter("emails").at("/warnings/0").stringValue());
			assertThat(page.submit("Check")).contains("is registered");
		}
	}

	@Test
	void everyButtonSaysThatAStoppedServerCannotBeReached() throws IOException {
		try (SampleProcess sample = new SampleProcess(directory)) {
			Page page = open(sample.awaitClient());
			sample.killAfter(0);
			for (String label : List.of("Check", "Sign up", "Block", "Unblock", Page.FILL, "Deliver")) {
				assertThat(page.submit(label)).isEqualTo("The application cannot be reached. Is it running?");
			}
			eventually(() -> assertThat(page.badge("emails").getText()).isEqualTo("UNKNOWN"));
		}
	}

	// Not in PageIT, whose server would carry the fill out once it thawed.
	@Test
	void healthThatIsDownIsStillAnAnswerAndAFillTimesOutToo() throws IOException {
		try (SampleProcess sample = new SampleProcess(directory, "--bloom.health.down-when-degraded=true",
				"--management.endpoint.bloomfilters.access=unrestricted")) {
			Client client = sample.awaitClient();
			Page page = open(client);
			client.operate("blocked", "suspend");
			assertThat(client.get("/actuator/health/bloom").status()).isEqualTo(503);
			eventually(() -> assertThat(page.badge("blocked").getText()).isEqualTo("DOWN"));
			assertThat(page.banner()).isEmpty();

			sample.signal("STOP");
			page.click(Page.FILL);
			page.skipAhead(Duration.ofSeconds(61));
			assertThat(page.answer(Page.FILL)).startsWith("The application did not answer within 60 seconds.");
		}
	}

	private static Page open(Client client) {
		client.awaitReady();
		Page page = browser.open(client);
		eventually(() -> assertThat(page.card("blocked")).contains("READY"));
		return page;
	}

}
