package dev.bloomstarter.snapshots;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.memory.BloomFilterBuilder;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.FreshFileScenario;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.scenario.FilterContexts.empty;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class SnapshotRefreshTests extends FreshFileScenario {

	private Instant time = Instant.now().truncatedTo(ChronoUnit.SECONDS);

	@BeforeEach
	void publishFirst() throws IOException {
		publish(edition(0));
	}

	@Test
	void lookupsOutlastAHundredRefreshes() {
		refreshed(false, "when-unready=fail").run((context) -> {
			assertLookupsOutlastAHundredEditions(context);
			FilterContexts.until(() -> status(context).snapshot().latest().startedAt().equals(time));
		});
	}

	@Test
	void anOldBodyFromACacheIsNotTakenForTheNewEdition() throws IOException {
		publisher.cached = Files.readAllBytes(publisher.file);
		publish(edition(1));
		refreshed(true).run(this::assertOutlastsACacheThatLags);
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void aBadReplacementLeavesTheOldFilterAndShowsInHealth(boolean overHttp) throws IOException {
		byte[] older = Files.readAllBytes(publisher.file);
		publish(edition(1));
		refreshed(overHttp).run((context) -> {
			byte[] damaged = Files.readAllBytes(publisher.file);
			damaged[500] ^= 1;
			publisher.publish(damaged);
			awaitTrouble(context, "corrupt", 1);
			publisher.publish(Arrays.copyOf(damaged, 500));
			awaitTrouble(context, "cut short", 1);
			publisher.publish(older);
			awaitTrouble(context, "older than", 1);
			publish(List.of("one key"));
			awaitTrouble(context, "under a tenth", 1);
			publish(builder().ignoreCase(true).build(), edition(2));
			awaitTrouble(context, "ignore-case is true in the snapshot", 1);
			Files.delete(publisher.file);
			awaitTrouble(context, "does not exist", 1);
			publish(builder().expectedInsertions(5000).build(), edition(2));
			awaitEdition(context, 2);
			assertThat(status(context).stats().expectedInsertions()).isEqualTo(5000);
			assertThat(status(context).warnings()).isEmpty();
		});
	}

	@Test
	void anUnchangedSnapshotIsNotFetchedAgain() {
		refreshed(true).run((context) -> publisher.awaitLooks());
		assertThat(publisher.downloads).hasValue(1);
	}

	@Test
	void aStoreThatCannotTellAChangeIsAskedForTheSnapshotsTime() {
		publisher.tagged = false;
		refreshed(true).run((context) -> {
			publish(edition(1));
			awaitEdition(context, 1);
		});
	}

	@Test
	void aSnapshotThatIsNotRequiredMayComeLater() throws IOException {
		Files.delete(publisher.file);
		refreshed(false, "snapshot.required=false", "expected-insertions=1000").run((context) -> {
			publish(edition(1));
			awaitEdition(context, 1);
		});
	}

	@ParameterizedTest
	@EnumSource
	void anyTypeIsRefreshedAndTakesNoChanges(BloomFilterType type) throws IOException {
		publish(build(type), edition(0));
		with(refreshed(false), FilterContexts.type(type)).run((context) -> {
			BloomFilter filter = filter(context);
			List<ThrowingCallable> changes = List.of(() -> filter.add("a"), () -> filter.addAll(List.of("a")),
					() -> filter.merge(build(type)), () -> filter.intersect(build(type)), () -> {
						if (filter instanceof CountingBloomFilter counting) {
							counting.remove("common 1");
						}
						else {
							filter.add(1);
						}
					});
			changes
				.forEach((change) -> assertThatExceptionOfType(UnsupportedOperationException.class).isThrownBy(change)
					.withMessageContaining("snapshot.refresh"));
			publish(build(type), edition(1));
			awaitEdition(context, 1);
		});
	}

	@Override
	public void publish(List<String> keys) throws IOException {
		publish(builder().build(), keys);
	}

	private void publish(BloomFilter filter, List<String> keys) throws IOException {
		filter.addAll(keys);
		ByteArrayOutputStream bytes = new ByteArrayOutputStream();
		filter.save(bytes);
		publisher.publish(bytes.toByteArray());
	}

	private BloomFilter build(BloomFilterType type) {
		return switch (type) {
			case STANDARD -> builder().build();
			case COUNTING -> builder().buildCounting();
			case SCALABLE -> builder().buildScalable();
			case WINDOWED -> builder().buildWindowed(Duration.ofHours(1));
		};
	}

	/** Each one is dated later than the last. */
	private BloomFilterBuilder builder() {
		time = time.plusMillis(1);
		return BloomFilters.builder()
			.expectedInsertions(1000)
			.falsePositiveProbability(1e-9)
			.clock(Clock.fixed(time, ZoneOffset.UTC));
	}

	private ApplicationContextRunner refreshed(boolean overHttp, String... settings) {
		return with(with(empty(), "snapshot.location=" + publisher.location(overHttp), "snapshot.read-only=true",
				"snapshot.refresh=2ms"), settings);
	}

}
