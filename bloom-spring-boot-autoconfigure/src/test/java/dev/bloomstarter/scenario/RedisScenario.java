package dev.bloomstarter.scenario;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilterSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;

/** A server, a table, and an exact set of the keys that no instance may call absent. */
@ExtendWith(RedisRequired.class)
public abstract class RedisScenario {

	public static final String SHARD_0 = "bloom:{keys:0}";

	public static final String SHARD_1 = "bloom:{keys:1}";

	public static final String CREATE = "bloom.redis.create-empty-until=2999-01-01T00:00:00Z";

	public static final List<String> ABSENT = keys("never added ", 100);

	public final TableSource table = new TableSource(keys("row ", 200));

	public final Set<Object> promised = ConcurrentHashMap.newKeySet();

	private final Deque<AutoCloseable> opened = new ArrayDeque<>();

	public RedisServer redis;

	@BeforeEach
	public void startRedis() throws Exception {
		redis = closing(new RedisServer());
		promised.addAll(table.rows);
	}

	@AfterEach
	public void closeAll() throws Exception {
		table.release();
		while (!opened.isEmpty()) {
			opened.pop().close();
		}
	}

	public <T extends AutoCloseable> T closing(T resource) {
		opened.push(resource);
		return resource;
	}

	public RedisStandaloneConfiguration address() {
		return new RedisStandaloneConfiguration(RedisServer.HOST, redis.port());
	}

	public RedisConnectionFactory connection() {
		return RedisInstance.lettuce(address());
	}

	public RedisInstance instance(String... settings) {
		return instance(table, settings);
	}

	public RedisInstance instance(BloomFilterSource source, String... settings) {
		return closing(new RedisInstance(connection(), source, settings));
	}

	public RedisInstance sourceless(String... settings) {
		return instance((BloomFilterSource) null, settings);
	}

	/** Starts an instance with a Redis user of its own, by which it can be cut off. */
	public RedisInstance instanceAs(String user, BloomFilterSource source, String... settings) {
		redis.run((jedis) -> jedis.aclSetUser(user, "on", ">secret", "~*", "+@all"));
		return closing(new RedisInstance(connectionAs(user), source, settings));
	}

	public RedisConnectionFactory connectionAs(String user) {
		RedisStandaloneConfiguration address = address();
		address.setUsername(user);
		address.setPassword("secret");
		return RedisInstance.lettuce(address);
	}

	public void cutOff(String user) {
		redis.run((jedis) -> jedis.aclSetUser(user, "-@scripting"));
	}

	public void letIn(String user) {
		redis.run((jedis) -> jedis.aclSetUser(user, "+@all"));
	}

	public void dropConnections() {
		redis.run((jedis) -> jedis.clientKill(ClientKillParams.clientKillParams().type(ClientType.NORMAL)));
	}

	/** Adds keys and then commits their rows, as an application does. */
	public void insert(RedisInstance instance, List<String> keys) {
		instance.filter.addAll(keys);
		table.rows.addAll(keys);
		promised.addAll(keys);
	}

	public void assertNoFalseNegative(RedisInstance... instances) {
		List<Object> keys = List.copyOf(promised);
		for (RedisInstance instance : instances) {
			boolean[] found = instance.filter.mightContainEach(keys);
			assertThat(IntStream.range(0, found.length).filter((index) -> !found[index]).mapToObj(keys::get).limit(5))
				.as("keys reported absent")
				.isEmpty();
			assertThat(instance.filter.isCertainlyAbsent(keys.get(0))).isFalse();
		}
	}

	/** Waits until "absent" answers are back, and allows no false negative meanwhile. */
	public void assertRecovers(RedisInstance... instances) {
		for (RedisInstance instance : instances) {
			until(() -> {
				assertNoFalseNegative(instances);
				return Arrays.equals(instance.filter.mightContainEach(ABSENT), new boolean[ABSENT.size()]);
			});
		}
		assertNoFalseNegative(instances);
	}

}
