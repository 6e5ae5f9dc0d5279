package dev.bloomstarter.internal.redis;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.ReturnType;

/**
 * Works with any client, such as Jedis, by making its blocking calls on other threads.
 */
final class BlockingTransport implements Transport {

	private final RedisConnectionFactory factory;

	private final Executor callers;

	BlockingTransport(RedisConnectionFactory factory, Executor callers) {
		this.factory = factory;
		this.callers = callers;
	}

	@Override
	public CompletableFuture<?> connect() {
		return CompletableFuture.runAsync(() -> factory.getConnection().close(), callers);
	}

	@Override
	public CompletableFuture<byte[]> run(LuaScript script, byte[][] keys, byte[][] arguments) {
		byte[][] all = Stream.concat(Arrays.stream(keys), Arrays.stream(arguments)).toArray(byte[][]::new);
		return CompletableFuture.supplyAsync(() -> {
			try (RedisConnection connection = factory.getConnection()) {
				return Objects.requireNonNull(call(connection, script, keys.length, all));
			}
		}, callers);
	}

	private static byte @Nullable [] call(RedisConnection connection, LuaScript script, int keys, byte[][] all) {
		try {
			return connection.scriptingCommands().evalSha(script.sha1(), ReturnType.VALUE, keys, all);
		}
		catch (RuntimeException ex) {
			if (!RedisFailure.hasCode(ex, "NOSCRIPT")) {
				throw ex;
			}
			return connection.scriptingCommands().eval(RedisLink.ascii(script.source()), ReturnType.VALUE, keys, all);
		}
	}

	@Override
	public void close() {
		// Each call returns its own connection.
	}

}
