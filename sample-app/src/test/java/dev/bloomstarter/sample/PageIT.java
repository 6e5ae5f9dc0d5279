package dev.bloomstarter.sample;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static dev.bloomstarter.sample.Page.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/** The page in a browser, against one run of the sample. */
class PageIT {

	@AutoClose
	private static Browser browser;

	@AutoClose
	private static SampleProcess sample;

	private static Client client;

	private Page page;

	@BeforeAll
	static void start(@TempDir Path directory) throws IOException {
		browser = new Browser();
		// One fill takes the filter to 140%.
		sample = new SampleProcess(directory, "--bloom.filters.emails.expected-insertions=71500",
				"--bloom.defaults.snapshot.interval=1h", "--spring.datasource.url=jdbc:h2:mem:page",
				"--management.endpoint.bloomfilters.access=unrestricted");
		client = sample.awaitClient();
		client.awaitReady();
	}

	@BeforeEach
	void open() {
		page = browser.open(client);
		eventually(() -> assertThat(page.card("blocked")).contains("READY"));
	}

	@Test
	void aDoubleClickSubmitsOnceAndALaterClickAgain() {
		page.type("email", "twice@example.com");
		assertThat(page.doubleClick("Sign up")).startsWith("twice@example.com has signed up.");
		assertThat(page.submit("Sign up")).startsWith("twice@example.com is already registered.");
		assertThat(page.doubleClick("Block")).isEqualTo("twice@example.com is now blocked.");
		assertThat(page.doubleClick("Unblock")).isEqualTo("twice@example.com is no longer blocked.");
		page.type("event", "twice");
		assertThat(page.doubleClick("Deliver")).isEqualTo("twice was accepted.");
		assertThat(page.submit("Deliver")).isEqualTo("twice was dropped as a repeat.");
	}

	@Test
	void aHeldEnterKeySubmitsOnce() {
		page.type("event", "held");
		assertThat(page.holdEnter("Deliver")).isEqualTo("held was accepted.");
	}

	@Test
	void aCheckSaysThatAnAddressIsBlocked() {
		page.type("email", "<b>spam</b>@example.com");
		page.submit("Block");
		assertThat(page.submit("Check"))
			.isEqualTo("<b>spam</b>@example.com is blocked, and not registered. The database was asked.");
		assertThat(page.submit("Sign up")).isEqualTo("This address is blocked.");
		page.submit("Unblock");
		assertThat(page.submit("Check")).startsWith("<b>spam</b>@example.com is not registered.");
		page.submit("Sign up");
		page.submit("Block");
		assertThat(page.submit("Check")).startsWith("<b>spam</b>@example.com is blocked, and registered.");
	}

	@Test
	void onlyTheFollowedFilterShowsItsStaleness() {
		eventually(() -> assertThat(page.card("emails")).containsPattern("Staleness [\\d,]+ ms"));
		assertThat(page.card("blocked")).doesNotContain("Staleness");
	}

	@Test
	void badInputGetsAPlainMessage() {
		page.type("email", "nobody");
		assertThat(page.submit("Check")).startsWith("email must look like name@example.com");
		// Tomcat refuses the longer one itself.
for (int length : new int[] { 9000, 100_000 }) {
page.driver().executeScript("document.querySelector('#email').value = 'a'.repeat(arguments[0])", length);
assertThat(page.submit("Check")).contains("at most 254 characters");
}
}

@Test
void spacesAroundAnAddressOrAnIdDoNotMakeItAnother() {
client.post("/blocked", Map.of("email", "padded@example.com"));
assertThat(client.signUp("padded@example.com\u00a0").status()).isEqualTo(403);
assertThat(Stream.of("ev1", "ev1 ", "\u00a0ev1").map(client::delivers)).containsExactly(true, false, false);
long repeats = client.filter("events").at("/once/skipped").asLong();
eventually(() -> assertThat(page.card("events")).contains("Repeats dropped " + repeats).doesNotContain("spared"));
}

@Test
void aCardShowsWhatItsGuardSparesAndCostsAndWhyItPasses() {
client.check("stranger@example.com");
eventually(() -> assertThat(page.card("emails")).containsPattern("Queries spared [1-9].* Statements spent on its table [1-9]"));
client.operate("blocked", "suspend");
try {
eventually(() -> assertThat(page.card("blocked")).contains("Blocklist.contains"));
}
finally {
client.operate("blocked", "resume");
client.awaitReady();
}
}

@Test
	void aFilterFilledTo140PercentHasTheBadgeAndTheReasonOfHealth() {
		assertThat(page.doubleClick(Page.FILL)).contains("of 100,000 probes were false positives");
		assertThat(client.filter("emails").get("capacityUsed").asDouble()).as("one fill").isBetween(1.3, 1.5);
		assertDegraded("emails", "over capacity");
	}

	@Test
	void theBadgeFollowsHealthThereAndBack() {
		client.operate("blocked", "suspend");
		try {
			assertDegraded("blocked", "not ready");
		}
		finally {
			client.operate("blocked", "resume");
		}
		eventually(() -> assertThat(page.badge("blocked").getText()).isEqualTo("UP"));
		assertThat(page.card("blocked")).doesNotContain("not ready");
	}

	private void assertDegraded(String filter, String cause) {
		String reason = client.get("/actuator/health/bloom").json().at("/details/" + filter + "/reason").asString();
		assertThat(reason).contains(cause);
		eventually(() -> {
			assertThat(page.badge(filter).getText()).isEqualTo("DEGRADED");
			assertThat(page.card(filter)).contains(reason);
		});
		assertThat(page.badge("events").getText()).isEqualTo("UP");
		assertThat(page.badge(filter).getCssValue("color")).isNotEqualTo(page.badge("events").getCssValue("color"));
	}

	@ParameterizedTest(name = "{0} px, text at {1}%")
	@CsvSource({ "320, 100", "320, 200", "1120, 200" })
	void wordsStayWholeAndInsideTheirCards(int width, int textPercent) {
		int normalHeight = page.button("Check").getSize().height;
		page.type("email", "a".repeat(60) + "@example.com");
		page.submit("Check");
		page.resize(width, textPercent);
		assertThat(normalHeight).isGreaterThanOrEqualTo(44);
assertThat(page.brokenWords()).isEmpty();
		assertThat(page.overflowingBoxes()).isEmpty();
		assertThat(page.button("Check").getSize().height).as("follows the browser's text size")
			.isGreaterThan(normalHeight * (textPercent - 15) / 100);
	}

	@Test
	@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs SIGSTOP")
	void everyRequestToAFrozenServerTimesOut() throws IOException {
		page.type("event", "frozen");
		sample.signal("STOP");
		try {
			page.click("Check");
			page.click("Deliver");
			assertThat(page.answer("Check")).isEqualTo("The application did not answer within 5 seconds.");
			assertThat(page.answer("Deliver"))
				.isEqualTo("The application did not answer within 5 seconds. It may still make the change.");
			eventually(() -> assertThat(page.banner()).contains("not answering"));
			assertThat(page.badge("events").getText()).isEqualTo("UNKNOWN");
		}
		finally {
			sample.signal("CONT");
		}
		eventually(() -> assertThat(page.banner()).isEmpty());
		assertThat(page.badge("events").getText()).isEqualTo("UP");
		assertThat(page.submit("Check")).contains("is not registered");
	}

}
