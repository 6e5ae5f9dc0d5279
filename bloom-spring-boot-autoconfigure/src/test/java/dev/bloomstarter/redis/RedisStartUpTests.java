package dev.bloomstarter.redis;

import java.util.Set;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisScenario;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** What an instance checks against the server when it starts. */
class RedisStartUpTests extends RedisScenario {

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			false-positive-probability=0.045 | false-positive-probability is 0.045 here and 0.000001 in Redis
			expected-insertions=10           | expected-insertions is 10 here and 400000 in Redis
			hash=xxh128                      | hash is xxh128 here and xxh3 in Redis
			ignore-case=true                 | ignore-case is true here and false in Redis
			hash-seed=987654321              | hash-seed differs
			type=counting                    | type is counting, which the redis back end does not have
			""")
	void otherSettingsAreRefusedByName(String setting, String message) {
		RedisInstance running = instance().ready();
		refusal(() -> instance(setting)).hasMessageContainingAll("bloom.filters.keys", message)
			.hasMessageNotContaining("987654321");
		assertRecovers(running);
	}

	@Test
	void otherSettingsAreRefusedBeforeThereIsAShard() {
		sourceless();
		refusal(() -> instance("expected-insertions=10")).hasMessageContaining("expected-insertions is 10 here");
	}

	@Test
	void aRunningInstanceLeavesAnotherFilterAlone() {
		RedisInstance old = instanceAs("old", table).ready();
		cutOff("old");
		redis.run(Jedis::flushAll);
		RedisInstance resized = instance("expected-insertions=1000").ready();
		letIn("old");
		until(() -> String.valueOf(old.status().reason()).contains("400000 here and 1000 in Redis"));
		assertThatExceptionOfType(BloomFilterUnavailableException.class).isThrownBy(() -> old.filter.add("key"));
		assertNoFalseNegative(old);
		assertRecovers(resized);
	}

	@Test
	void aForeignValueOrALaterFormatIsNotOverwritten() {
		redis.run((jedis) -> jedis.set(SHARD_1, "somebody's value"));
		refusal(this::instance).hasMessageContaining(SHARD_1 + " holds something that is no shard");
		redis.run((jedis) -> jedis.set(SHARD_1, "BLMS\0\0\0\2"));
		refusal(this::instance).hasMessageContaining("format version 2");
		assertThat(redis.<Set<String>>call((jedis) -> jedis.keys("*"))).containsOnly(SHARD_1);
	}

	@Test
	void aBlockedInfoCommandNeedsTheWeakerModeToBeChosen() {
		redis.run((jedis) -> jedis.aclSetUser("limited", "on", ">secret", "~bloom:*", "+@all", "-@dangerous"));
		refusal(() -> new RedisInstance(connectionAs("limited"), table))
			.hasMessageContaining("bloom.redis.verify-replication-id=false");
		RedisInstance weaker = closing(
				new RedisInstance(connectionAs("limited"), table, "bloom.redis.verify-replication-id=false"))
			.ready();
		assertThat(weaker.status().warnings()).singleElement().asString().contains("verify-replication-id is off");
		redis.run(Jedis::flushAll);
		assertRecovers(weaker);
	}

	@Test
	void warnsOfAnEvictionPolicyThatCanTakeShards() {
		redis.run((jedis) -> jedis.configSet("maxmemory-policy", "volatile-lru"));
		assertThat(instance().status().warnings()).isEmpty();
		redis.run((jedis) -> jedis.configSet("maxmemory-policy", "allkeys-lru"));
		assertThat(instance().status().warnings()).singleElement().asString().contains("allkeys-lru");
	}

	private static AbstractThrowableAssert<?, ?> refusal(ThrowingCallable start) {
		return assertThatThrownBy(start).rootCause().isInstanceOf(InvalidSettingException.class);
	}

}
