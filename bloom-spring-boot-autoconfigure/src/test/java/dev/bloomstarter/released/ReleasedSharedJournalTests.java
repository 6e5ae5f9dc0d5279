package dev.bloomstarter.released;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.SharedJournalScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.params.XAddParams;

import static dev.bloomstarter.released.ReleasedData.LATE;
import static dev.bloomstarter.released.ReleasedData.ONLY_STORED;
import static dev.bloomstarter.released.ReleasedData.REMOVED;
import static dev.bloomstarter.released.ReleasedData.ROWS;
import static dev.bloomstarter.released.ReleasedData.V0_2;
import static dev.bloomstarter.released.ReleasedData.assertLacks;
import static dev.bloomstarter.released.ReleasedData.fileName;
import static dev.bloomstarter.released.ReleasedData.settings;
import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static org.assertj.core.api.Assertions.assertThat;

/** Starts applications on the journals that release 0.2.0 left in Redis. */
@ParameterizedClass
@CsvSource({ "STANDARD, xxh3", "COUNTING, xxh3", "SCALABLE, xxh3", "WINDOWED, xxh3", "COUNTING, xxh128" })
class ReleasedSharedJournalTests extends SharedJournalScenario {

	private final BloomFilterType type;

	private final String hash;

	ReleasedSharedJournalTests(BloomFilterType type, String hash) {
		this.type = type;
		this.hash = hash;
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void startLoadsTheSnapshotAndTheEntriesAfterIt(boolean sameServer) throws Exception {
		load(Duration.ofMinutes(10));
		if (sameServer) {
			setHead("server", redis.replicationId());
		}
		String epoch = head("epoch");
		RedisInstance upgraded = upgraded();
		if (!sameServer) {
			// Nobody has seen what the other server had.
			FilterContexts.until(() -> String.valueOf(upgraded.status().reason()).contains("Resume it"));
			upgraded.resume();
		}
		assertReplayed(upgraded.ready().filter);
		assertLacks(upgraded.filter, LATE);
		assertThat(head("epoch").equals(epoch)).as("the epoch goes on").isEqualTo(sameServer);
		upgraded.filter.addAll(LATE);
		BloomFilter second = upgraded().ready().filter;
		assertReplayed(second);
		assertHolds(second, LATE);
	}

	@Test
	void onlyAWindowForgetsKeysByTheTimeOfTheirEntry() throws IOException {
		load(Duration.ofHours(37));
		setHead("server", redis.replicationId());
		BloomFilter filter = upgraded().ready().filter;
		assertThat(filter.mightContainEach(ROWS)).containsOnly(type != BloomFilterType.WINDOWED);
		assertThat(filter.mightContainEach(ONLY_STORED)).containsOnly(type != BloomFilterType.WINDOWED);
		assertLacks(filter, LATE);
	}

	@Test
	void sameRunWritesTheSameSettingsFieldsAndEntries() throws IOException {
		write();
		assertThat(withoutTimesAndIds(dump())).containsAll(withoutTimesAndIds(released()));
	}

	String fixture() {
		return "redis-journals/" + fileName(type) + "-" + hash + ".txt";
	}

	/** Repeats the run that wrote the fixture. */
	void write() {
		RedisInstance instance = upgraded(CREATE).ready();
		instance.filter.addAll(ROWS);
		if (instance.filter instanceof CountingBloomFilter counting) {
			counting.addAll(REMOVED);
		}
		instance.registry.save(KEYS);
		instance.filter.addAll(ONLY_STORED);
		if (instance.filter instanceof CountingBloomFilter counting) {
			REMOVED.forEach(counting::remove);
		}
	}

	/** Returns what Redis holds, in the form of the fixture. */
	List<String> dump() {
		List<String> lines = new ArrayList<>();
		redis.run((jedis) -> {
			new TreeMap<>(jedis.hgetAll(HEAD)).forEach((field, value) -> lines.add("head " + field + " " + value));
			for (String field : new TreeSet<>(jedis.hkeys(SNAPSHOT))) {
				lines.add("snapshot " + field + " " + hex(jedis.hget(bytes(SNAPSHOT), bytes(field))));
			}
			for (Object entry : jedis.xrange(bytes(ENTRIES), bytes("-"), bytes("+"))) {
				List<?> parts = (List<?>) entry;
				lines.add("entries " + new String((byte[]) parts.get(0), StandardCharsets.US_ASCII) + " "
						+ hex((byte[]) ((List<?>) parts.get(1)).get(1)));
			}
		});
		return lines;
	}

	private List<String> released() throws IOException {
		return Files.readAllLines(V0_2.path(fixture()));
	}

	/** Loads the fixture, and shifts the journal's clock so that it has this age. */
	private void load(Duration age) throws IOException {
		List<String> lines = released();
		redis.run((jedis) -> lines.stream().map((line) -> line.split(" ", 3)).forEach((words) -> {
			switch (words[0]) {
				case "head" -> jedis.hset(HEAD, words[1], words[2]);
				case "snapshot" -> jedis.hset(bytes(SNAPSHOT), bytes(words[1]), HexFormat.of().parseHex(words[2]));
				default -> jedis.xadd(bytes(ENTRIES), XAddParams.xAddParams().id(words[1]),
						Map.of(bytes("e"), HexFormat.of().parseHex(words[2])));
			}
		}));
		Instant written = Instant.EPOCH.plus(Long.parseLong(head("time")), ChronoUnit.MICROS);
		setHead("shift", String.valueOf(Duration.between(Instant.now(), written.plus(age)).toMillis() * 1000));
	}

	private void setHead(String field, String value) {
		redis.run((jedis) -> jedis.hset(HEAD, field, value));
	}

	private RedisInstance upgraded(String... more) {
		return another(Stream.of(settings(type), List.of("hash=" + hash), List.of(more))
			.flatMap(List::stream)
			.toArray(String[]::new));
	}

	private static void assertReplayed(BloomFilter filter) {
		assertHolds(filter, ROWS);
		assertHolds(filter, ONLY_STORED);
		assertLacks(filter, REMOVED);
	}

	// An entry begins with its time, and a snapshot's header has its time at byte 72.
	private static List<String> withoutTimesAndIds(List<String> lines) {
		return lines.stream()
			.map((line) -> line.replaceFirst("^(entries \\S+ ).{16}", "$1")
				.replaceFirst("^(snapshot 0 .{144}).*", "$1")
				.replaceFirst("^(snapshot [a-z]+|head writer|head (?!settings)\\w+).*", "$1"))
			.toList();
	}

	private static byte[] bytes(String text) {
		return text.getBytes(StandardCharsets.US_ASCII);
	}

	private static String hex(byte[] bytes) {
		return HexFormat.of().formatHex(bytes);
	}

}
