package dev.bloomstarter.internal.redis;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Uses the asynchronous commands beneath the factory's connection, so that a deadline
 * costs no second thread and a bulk call needs no pipeline of its own.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class LettuceTransport implements Transport {

	private final RedisConnectionFactory factory;

	private final Executor connector;

	private final AtomicReference<@Nullable CompletableFuture<Connection>> current = new AtomicReference<>();

	LettuceTransport(RedisConnectionFactory factory, Executor connector) {
		this.factory = factory;
		this.connector = connector;
	}

	static boolean supports(RedisConnectionFactory factory) {
		return factory instanceof LettuceConnectionFactory;
	}

	@Override
	public CompletableFuture<Connection> connect() {
		while (true) {
			CompletableFuture<Connection> known = current.get();
			if (known != null && !known.isCompletedExceptionally()) {
				return known;
			}
			CompletableFuture<Connection> fresh = new CompletableFuture<>();
			if (current.compareAndSet(known, fresh)) {
				return fresh.completeAsync(this::open, connector);
			}
		}
	}

	@Override
	public CompletableFuture<byte[]> run(LuaScript script, byte[][] keys, byte[][] arguments) {
		CompletableFuture<byte[]> result = new CompletableFuture<>();
		CompletableFuture<Connection> connecting = connect();
		connecting.thenAccept((connection) -> send(result,
				() -> connection.commands().evalsha(script.sha1(), ScriptOutputType.VALUE, keys, arguments),
				(failure) -> {
					if (failure instanceof RedisNoScriptException) {
						send(result,
								() -> connection.commands()
									.eval(script.source(), ScriptOutputType.VALUE, keys, arguments),
								result::completeExceptionally);
						return;
					}
					// Lettuce reconnects by itself, but not after its factory was
					// restarted.
					if (!(failure instanceof RedisCommandExecutionException) && !result.isCancelled()) {
						drop(connecting);
					}
					result.completeExceptionally(failure);
				}))
			.exceptionally((failure) -> {
				result.completeExceptionally(failure);
				return null;
			});
		return result;
	}

	@Override
	public void close() {
		drop(current.get());
	}

	private static void send(CompletableFuture<byte[]> result, Supplier<RedisFuture<byte[]>> command,
			Consumer<Throwable> onFailure) {
		if (result.isDone()) {
			return;
		}
		try {
			RedisFuture<byte[]> sent = command.get();
			sent.whenComplete((reply, failure) -> {
				if (failure == null) {
					result.complete(reply);
				}
				else {
					onFailure.accept(failure);
				}
			});
			result.whenComplete((reply, failure) -> {
				if (failure != null) {
					sent.cancel(false);
				}
			});
		}
		catch (RuntimeException ex) {
			onFailure.accept(ex);
		}
	}

	@SuppressWarnings("unchecked")
	private Connection open() {
		RedisConnection connection = factory.getConnection();
		try {
			return new Connection(connection,
					(RedisScriptingAsyncCommands<byte[], byte[]>) connection.getNativeConnection());
		}
		catch (RuntimeException ex) {
			connection.close();
			throw ex;
		}
	}

	private void drop(@Nullable CompletableFuture<Connection> connecting) {
		if (connecting != null && current.compareAndSet(connecting, null)) {
			connecting.thenAcceptAsync((connection) -> connection.owner().close(), connector);
		}
	}

	record Connection(RedisConnection owner, RedisScriptingAsyncCommands<byte[], byte[]> commands) {
	}

}
