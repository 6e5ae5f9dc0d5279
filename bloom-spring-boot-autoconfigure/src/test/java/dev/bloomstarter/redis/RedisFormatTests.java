package dev.bloomstarter.redis;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.scenario.RedisScenario;
import org.junit.jupiter.api.Test;

import static dev.bloomstarter.scenario.FilterContexts.keys;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Pins what is stored, as docs/formats.md describes it. A change here needs a new format
 * version.
 */
class RedisFormatTests extends RedisScenario {

	private static final String DESCRIPTION = "type=standard hash=xxh3 hash-seed=5a03b0fc3222bfba ignore-case=false expected-insertions=1000000 false-positive-probability=0.01 positions=1 layout=20222x2x4";

	@Test
	void version1() throws Exception {
		instance("expected-insertions=1000000", "false-positive-probability=0.01", "bloom.redis.key-prefix=shop:v1")
			.ready().filter.addAll(keys("added ", 1000));
		assertThat(redis.<Set<String>>call((jedis) -> jedis.keys("*"))).containsOnly("shop:v1:{keys:0}",
				"shop:v1:{keys:1}", "shop:v1:{keys:control}");
		String server = redis.call((jedis) -> jedis.info("replication"))
			.replaceAll("(?s).*master_replid:(\\w+).*", "$1");
		Map<String, String> control = redis.call((jedis) -> jedis.hgetAll("shop:v1:{keys:control}"));
		assertThat(control).containsEntry("settings", DESCRIPTION)
			.containsEntry("server", server)
			.containsKeys("since", "lease", "lease-until");

		BloomFilter local = BloomFilters.builder().expectedInsertions(1_000_000).build();
		local.addAll(table.rows);
		local.addAll(keys("added ", 1000));
		ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
		local.save(snapshot);
		ByteArrayOutputStream bits = new ByteArrayOutputStream();
		List<Integer> lengths = new ArrayList<>();
		long changes = 0;
		for (int index = 0; index < 2; index++) {
			byte[] key = ("shop:v1:{keys:" + index + "}").getBytes(US_ASCII);
			byte[] shard = redis.call((jedis) -> jedis.get(key));
			byte[] payload = Arrays.copyOfRange(shard, 384, shard.length);
			ByteBuffer header = ByteBuffer.allocate(384)
				.put("BLMS".getBytes(US_ASCII))
				.putInt(1)
				.put(sha256(DESCRIPTION.getBytes(US_ASCII)), 0, 16)
				.putInt(index)
				.put(("R\0\0\0" + control.get("build") + server).getBytes(US_ASCII))
				.putLong(BitSet.valueOf(payload).cardinality())
				.put(shard, 96, 8)
				.put(128, DESCRIPTION.getBytes(US_ASCII));
			assertThat(Arrays.copyOf(shard, 384)).isEqualTo(header.array());
			assertThat(redis.<Long>call((jedis) -> jedis.memoryUsage(key))).isLessThan((1 << 20) + 128);
			changes += header.getLong(96);
			lengths.add(shard.length);
			bits.write(payload);
		}
		assertThat(changes).as("two builds and the adds").isEqualTo(1002);
		assertThat(lengths + " " + HexFormat.of().formatHex(sha256(bits.toByteArray())))
			.isEqualTo("[1048512, 246464] b499a46e96b163b84db5c29ba1fd16d5d520d1a3199a902186bd40bc4e3b7275");
		assertThat(bits.toByteArray())
			.isEqualTo(Arrays.copyOfRange(snapshot.toByteArray(), SnapshotHeader.BYTES, snapshot.size() - 4));
	}

	private static byte[] sha256(byte[] bytes) throws Exception {
		return MessageDigest.getInstance("SHA-256").digest(bytes);
	}

}
