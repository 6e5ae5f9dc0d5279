package dev.bloomstarter.tables;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.Verification;
import dev.bloomstarter.actuate.BloomFiltersEndpoint;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.internal.advice.NamedFilters;
import dev.bloomstarter.internal.engine.Backend;
import org.junit.jupiter.api.Test;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static dev.bloomstarter.scenario.Observations.assertDegraded;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static dev.bloomstarter.scenario.Observations.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

/** The comparison of a filter with its table. */
class SelfCheckTests extends TableScenario {

	private final UsersTable users = UsersTable.on(Engine.POSTGRESQL);

	private final AtomicLong minutesAhead = new AtomicLong();

	private final Clock clock = new Clock() {
		@Override
		public Instant instant() {
			return Instant.now().plus(Duration.ofMinutes(minutesAhead.get()));
		}

		@Override
		public ZoneId getZone() {
			return ZoneOffset.UTC;
		}

		@Override
		public Clock withZone(ZoneId zone) {
			throw new UnsupportedOperationException();
		}
	};

	private ApplicationContextRunner trusting(Backend backend, String... settings) {
		return with(connected(on(backend, users.settings("trust-adds=true")), users.database()), settings)
			.withBean(Clock.class, () -> clock);
	}

	@Test
	void itFindsABypassingWriterOnceTheFilterHasSaidAbsent() {
		trusting(Backend.MEMORY)
			.withPropertyValues("bloom.filters.off.source.sql=select email from users",
					"bloom.filters.off.source.verify=false")
			.run((context) -> {
				ready(context);
				registry(context).awaitReady("off", Duration.ofSeconds(30)).mightContain("missing");
				users.insert("bypassed");
				minutesAhead.addAndGet(2);
				throughout(Duration.ofMillis(1500), () -> assertThat(status(context).source().lastVerified()).isNull());
				assertAbsent(filter(context), List.of("bypassed"));
				minutesAhead.addAndGet(2);
				until(() -> status(context).source().contradictions() == 1);
				assertHolds(filter(context), List.of("bypassed"));
				until(() -> !status(context).problems().isEmpty());
				assertDegraded(context, "self-check");
				assertThat(registry(context).status("off").source().lastVerified()).isNull();
			});
	}

	@Test
	void oneInstanceChecksAFilterInRedis() {
		ApplicationContextRunner runner = trusting(Backend.REDIS);
		runner.run((first) -> runner.run((second) -> {
			users.insert("early");
			ready(first).add("early");
			ready(second);
			users.insert("bypassed");
			Stream.of(first, second).forEach((each) -> assertAbsent(filter(each), List.of("bypassed")));
			minutesAhead.addAndGet(2);
			until(() -> filter(first).mightContain("bypassed"));
			LongSupplier checkers = () -> Stream.of(first, second)
				.filter((each) -> status(each).source().lastVerified() != null)
				.count();
			until(() -> checkers.getAsLong() > 0);
			throughout(Duration.ofMillis(1500), () -> assertThat(checkers.getAsLong()).isOne());
		}));
	}

	@Test
	void theEndpointCountsWhatAWrongCatchUpHasMissed() {
		exact(users, "source.catch-up-sql=select email from users where now() < :since").run((context) -> {
			BloomFiltersEndpoint endpoint = new BloomFiltersEndpoint(registry(context), new NamedFilters(context));
			ready(context);
			assertThat(endpoint.operate(KEYS, "verify")).extracting("keys", "contradictions").containsExactly(1L, 0L);
			assertUp(context);
			users.insertMany("users", "missed ", 12_000);
			assertThat(endpoint.operate(KEYS, "verify")).extracting("keys", "contradictions")
				.containsExactly(12_001L, 12_000L);
			assertHolds(filter(context), keys("missed ", 12_000));
			assertThat(endpoint.filter(KEYS))
				.extracting("source.lastVerified", "source.reads", "source.rowsRead", "source.readMillis")
				.doesNotContainNull();
		});
	}

	@Test
	void aLateAddAndARowThatIsGoneAgainContradictNothing() {
		trusting(Backend.MEMORY, "rebuild.grace=2s").run((context) -> {
			BloomFilter filter = ready(context);
			users.database().execute("insert into users values ('added late'), ('deleted')");
			long before = status(context).source().rowsRead();
			CompletableFuture<Verification> check = CompletableFuture.supplyAsync(() -> registry(context).verify(KEYS));
			until(() -> status(context).source().rowsRead() == before + 3);
			filter.add("added late");
			users.database().execute("delete from users where email = 'deleted'");
			assertThat(check.join().contradictions()).isZero();
			assertUp(context);
		});
	}

	@Test
	void aFilterThatIsUnreadyOrMayForgetIsNotVerified() {
		trusting(Backend.MEMORY).run((context) -> {
			ready(context);
			registry(context).suspend(KEYS);
			assertThatIllegalStateException().isThrownBy(() -> registry(context).verify(KEYS))
				.withMessageContaining("not ready");
		});
		trusting(Backend.MEMORY, "type=counting")
			.run((context) -> assertThatIllegalStateException().isThrownBy(() -> registry(context).verify(KEYS))
				.withMessageContaining("counting"));
	}

}
