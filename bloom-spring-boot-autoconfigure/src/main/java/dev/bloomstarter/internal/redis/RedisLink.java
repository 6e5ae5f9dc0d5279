package dev.bloomstarter.internal.redis;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

import dev.bloomstarter.internal.settings.RedisSettings;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ClassUtils;

/**
 * Runs scripts under the starter's own deadline. Connections come straight from the
 * factory, so no call joins a transaction of the application's.
 */
public final class RedisLink {

	private static final boolean LETTUCE_PRESENT = ClassUtils.isPresent("io.lettuce.core.RedisClient",
			RedisLink.class.getClassLoader());

	private static final int THREADS = 16;

	private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

	private static final long TRY_AGAIN_MILLIS = 10;

	private final Transport transport;

	private final ThreadPoolExecutor threads;

	private final byte[] verify;

	private final AtomicInteger users = new AtomicInteger();

	public RedisLink(RedisConnectionFactory factory, RedisSettings settings) {
		threads = new ThreadPoolExecutor(THREADS, THREADS, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(),
				SharedThreads.daemons("bloom-redis-"));
		threads.allowCoreThreadTimeOut(true);
		transport = (LETTUCE_PRESENT && LettuceTransport.supports(factory)) ? new LettuceTransport(factory, threads)
				: new BlockingTransport(factory, threads);
		verify = RedisLink.ascii(settings.verifyReplicationId() ? 1 : 0);
	}

	/**
	 * Takes on one more filter. A first connection gets more time than a call does, and
	 * the next call reports a failure.
	 */
	public void open() {
		if (users.getAndIncrement() == 0) {
			await(transport.connect().thenApply((connection) -> new byte[0]), CONNECT_TIMEOUT);
		}
	}

	public static byte[] ascii(Object value) {
		return value.toString().getBytes(StandardCharsets.US_ASCII);
	}

	/** Sends a script, and waits for its reply or throws a {@link RedisFailure}. */
	public byte[] call(LuaScript script, byte[][] keys, byte[] subject, List<?> arguments, Duration timeout) {
		return await(send(script, keys, subject, arguments), timeout).orThrow();
	}

	/**
	 * Sends a script.
	 * @param subject the shard's identity, or the filter's description
	 * @param arguments byte arrays, or values to be sent as text
	 */
	public CompletableFuture<byte[]> send(LuaScript script, byte[][] keys, byte[] subject, List<?> arguments) {
		byte[][] all = new byte[arguments.size() + 2][];
		all[0] = subject;
		all[1] = verify;
		int index = 2;
		for (Object argument : arguments) {
			all[index++] = (argument instanceof byte[] bytes) ? bytes : RedisLink.ascii(argument);
		}
		CompletableFuture<byte[]> result = new CompletableFuture<>();
		attempt(() -> transport.run(script, keys, all), result);
		return result;
	}

	// A cluster refuses a script while its slot moves. The caller's deadline ends the
	// tries.
	@SuppressWarnings("FutureReturnValueIgnored")
	private void attempt(Supplier<CompletableFuture<byte[]>> call, CompletableFuture<byte[]> result) {
		try {
			CompletableFuture<byte[]> sent = call.get();
			result.whenComplete((reply, failure) -> sent.cancel(false));
			sent.whenComplete((reply, failure) -> {
				if (failure == null) {
					result.complete(reply);
				}
				else if (RedisFailure.hasCode(failure, "TRYAGAIN")) {
					CompletableFuture.delayedExecutor(TRY_AGAIN_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
						.execute(() -> {
							if (!result.isDone()) {
								attempt(call, result);
							}
						});
				}
				else {
					result.completeExceptionally(failure);
				}
			});
		}
		catch (RejectedExecutionException ex) {
			result.completeExceptionally(new IllegalStateException("the application has closed"));
		}
	}

	/**
	 * Waits for calls that are under way together. Each reply renews the deadline; it
	 * runs out at most once.
	 */
	public static List<Reply> awaitAll(List<CompletableFuture<byte[]>> calls, Duration timeout) {
		List<Reply> replies = new ArrayList<>(calls.size());
		Reply silence = null;
		for (CompletableFuture<byte[]> call : calls) {
			Reply reply = (silence != null && call.cancel(false)) ? silence : await(call, timeout);
			silence = reply.timedOut ? reply : silence;
			replies.add(reply);
		}
		return replies;
	}

	public static Reply await(CompletableFuture<byte[]> call, Duration timeout) {
		// An interrupt says nothing about Redis, and the wait is short: it is kept for
		// later.
		boolean interrupted = false;
		long deadline = System.nanoTime() + timeout.toNanos();
		try {
			while (true) {
				try {
					return new Reply(call.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS), null, false);
				}
				catch (InterruptedException ex) {
					interrupted = true;
				}
			}
		}
		catch (TimeoutException ex) {
			call.cancel(false);
			return new Reply(null, new RedisFailure.Silence(timeout), true);
		}
		catch (ExecutionException | CancellationException ex) {
			return new Reply(null,
					new RedisFailure("a call to Redis failed", Objects.requireNonNullElse(ex.getCause(), ex)), false);
		}
		finally {
			if (interrupted) {
				Thread.currentThread().interrupt();
			}
		}
	}

	/** Lets one filter go, and disconnects after the last. */
	public void close() {
		if (users.decrementAndGet() == 0) {
			transport.close();
			threads.shutdown();
		}
	}

	/** A script's reply, or why there is none. */
	public static final class Reply {

		private final byte @Nullable [] bytes;

		public final @Nullable RedisFailure failure;

		public final boolean timedOut;

		private Reply(byte @Nullable [] bytes, @Nullable RedisFailure failure, boolean timedOut) {
			this.bytes = bytes;
			this.failure = failure;
			this.timedOut = timedOut;
		}

		public byte[] orThrow() {
			if (bytes == null) {
				throw Objects.requireNonNull(failure);
			}
			return bytes;
		}

	}

}
