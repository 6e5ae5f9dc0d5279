package com.example.shop;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

class RedisTests {

	private Process redis;

	private int port;

	@BeforeEach
	void startRedis(@TempDir Path folder) throws IOException {
		try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
			port = free.getLocalPort();
		}
		Path log = folder.resolve("log");
		redis = new ProcessBuilder("redis-server", "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
			.directory(folder.toFile())
			.redirectOutput(log.toFile())
			.start();
		await().until(() -> Files.readString(log).contains("Ready to accept connections"));
	}

	@AfterEach
	void stopRedis() throws InterruptedException {
		redis.destroyForcibly().waitFor();
	}

	@ParameterizedTest
	@CsvSource({ "Lettuce, Jedis", "Jedis, Lettuce" })
	void instancesShareAFilterAndRebuildItAfterALoss(String writersClient, String readersClient) {
		try (Shop writer = start(writersClient); Shop reader = start(readersClient)) {
			BloomFilter shared = reader.filter("shared");
			List<String> keys = IntStream.range(0, 1000).mapToObj((i) -> "key " + i).toList();
			assertThat(writer.filter("shared").add("single")).isTrue();
			writer.filter("shared").addAll(keys);
			assertThat(shared.add("single")).isFalse();
			assertThat(keys).allMatch(shared::mightContain);
			assertThat(shared.mightContain("stranger")).isFalse();

			try (RedisConnection connection = writer.bean(RedisConnectionFactory.class).getConnection()) {
				connection.serverCommands().flushAll();
			}
			await().atMost(Duration.ofMinutes(1)).until(() -> {
				assertThat(shared.mightContain("WELCOME")).isTrue();
				return !shared.mightContain("stranger");
			});
			assertThat(shared.mightContain("WELCOME")).isTrue();
		}
	}

	private Shop start(String client) {
		Shop shop = Shop.start("spring.data.redis.port=" + port, "spring.data.redis.client-type=" + client,
				"bloom.filters.shared.backend=redis", "bloom.filters.shared.source.sql=select code from coupons");
		assertThat(shop.bean(RedisConnectionFactory.class).getClass().getSimpleName()).startsWith(client);
		return shop;
	}

}
