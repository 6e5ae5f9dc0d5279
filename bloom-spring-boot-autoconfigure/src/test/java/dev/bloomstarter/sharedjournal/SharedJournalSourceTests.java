package dev.bloomstarter.sharedjournal;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.SharedJournalScenario;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** A journal in Redis beside a source. */
class SharedJournalSourceTests extends SharedJournalScenario {

	private static final String GRACE = "rebuild.grace=1500ms";

	private final TransactionTemplate transactions = new TransactionTemplate(
			new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));

	@BeforeEach
	void promiseTheRows() {
		table.rows.add("first");
		promised.addAll(table.rows);
	}

	private RedisInstance sourced(String... settings) {
		return start(connection(), table, settings);
	}

	@Test
	void eachInstanceSeedsItselfAndResizingIsARollingDeployment() throws Exception {
		RedisInstance old = sourced();
		assertRecovers(old);
		insert(old, keys("before ", 100));
		until(() -> old.status().snapshot().successes() > 0);
		RedisInstance resized = sourced("expected-insertions=300000");
		insert(old, keys("during ", 100));
		insert(resized, keys("by the new one ", 100));
		assertRecovers(old, resized);
		assertThat(resized.filter.stats().expectedInsertions()).isEqualTo(300_000);
		assertThat(old.filter.stats().expectedInsertions()).isEqualTo(100_000);
		assertThat(table.scans).hasValue(2);

		redis.run(Jedis::flushAll);
		assertRecovers(old, resized);
		assertThat(resized.filter.stats().expectedInsertions()).isEqualTo(300_000);
		assertThat(old.status().snapshot().addsMissingSince()).isNull();
	}

	@Test
	void aRebuildMissesNoUncommittedRowOfAnotherInstance() throws Exception {
		RedisInstance a = sourced(GRACE);
		RedisInstance b = sourced(GRACE).ready();
		a.ready().filter.add("added before the scan");
		table.rows.remove("row 7");
		table.hold();
		CompletableFuture<Void> rebuild = b.registry.rebuild(KEYS);
		await().during(Duration.ofMillis(300)).until(() -> table.scans.get() == 2);
		table.rows.add("added before the scan");
		table.awaitScanPassed();
		a.filter.add("added during the scan");
		table.release();
		rebuild.get(30, TimeUnit.SECONDS);
		assertThat(b.filter.mightContainEach(List.of("added before the scan", "added during the scan", "row 7")))
			.containsExactly(true, true, false);
	}

	@Test
	void aTransactionThatOutlastsTheJournalAddsItsKeysAgain() {
		String[] settings = { "source.overlap=100ms" };
		RedisInstance a = sourced(settings).ready();
		RedisInstance b = sourced(settings).ready();
		transactions.executeWithoutResult((status) -> {
			a.filter.add("slow");
			redis.run((jedis) -> jedis.hset(HEAD, "shift", "60000000"));
			a.registry.rebuild(KEYS).join();
			until(() -> entries() == 0);
			b.registry.rebuild(KEYS).join();
			assertThat(a.filter.mightContain("slow")).as("to its own transaction").isTrue();
			assertThat(b.filter.mightContain("slow")).as("to another, before the commit").isFalse();
		});
		promised.add("slow");
		assertRecovers(a, b);
	}

	@Test
	void aScanThatALossOvertakesDoesNotServe() throws Exception {
		RedisInstance a = sourced().ready();
		RedisInstance b = sourced().ready();
		table.hold();
		CompletableFuture<Void> rebuild = b.registry.rebuild(KEYS);
		table.awaitScanPassed();
		redis.run(Jedis::flushAll);
		add(a, keys("not committed ", 10));
		b.await(BloomFilterState.LOADING);
		table.release();
		assertThat(rebuild).failsWithin(Duration.ofSeconds(30));
		assertRecovers(a, b);
	}

	@Test
	void aScanAfterALossWaitsForTheRowsOfLostAdds() {
		RedisInstance writer = sourced(GRACE).ready();
		writer.filter.add("lost with its instance");
		writer.close();
		redis.run(Jedis::flushAll);
		RedisInstance next = sourced(GRACE);
		await().during(Duration.ofMillis(800)).until(() -> table.scans.get() == 1);
		table.rows.add("lost with its instance");
		promised.addAll(table.rows);
		assertRecovers(next);
	}

	@Test
	void anInstanceThatJoinsAWholeJournalWaitsForNothing() {
		RedisInstance first = sourced().ready();
		until(() -> first.status().snapshot().successes() > 0);
		redis.run((jedis) -> jedis.hset(HEAD, "shift", String.valueOf(TimeUnit.HOURS.toMicros(2))));
		assertRecovers(sourced("rebuild.grace=1h"));
	}

	@Test
	void aSuspensionHoldsOnAllInstancesAndThroughALoss() throws Exception {
		RedisInstance a = sourced().ready();
		RedisInstance b = sourced().ready();
		a.registry.suspend(KEYS);
		assertThat(a.status().state()).isEqualTo(BloomFilterState.SUSPENDED);
		table.rows.add("imported");
		promised.add("imported");
		assertNoFalseNegative(a, b);
		b.await(BloomFilterState.SUSPENDED);
		redis.run(Jedis::flushAll);
		until(() -> head("hold") != null);
		RedisInstance c = sourced().await(BloomFilterState.SUSPENDED);
		c.resume();
		assertThat(c.status().state()).isEqualTo(BloomFilterState.READY);
		assertRecovers(a, b, c);
	}

	@Test
	void theJournalStaysBoundedWhileNoInstanceCanSave() {
		table.failing = true;
		RedisInstance a = sourced("source.overlap=100ms", "journal.max-size=64KB");
		insert(a, keys("many ", 20_000));
		until(() -> "1".equals(head("settled")));
		redis.run((jedis) -> jedis.hset(HEAD, "shift", "60000000"));
		until(() -> entries() == 0);
		table.failing = false;
		assertRecovers(a);
	}

}
