package dev.bloomstarter.internal.shard;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;

import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.redis.RedisLink;
import dev.bloomstarter.internal.redis.RedisLink.Reply;
import dev.bloomstarter.internal.shard.ShardFormat.Shard;
import org.jspecify.annotations.Nullable;

/** One filter's shards in Redis, and which of them have stopped answering. */
final class Shards {

	// Calls that move or allocate a whole shard hold up no request, and can be given
	// time.
	private static final Duration WHOLE_SHARD_TIMEOUT = Duration.ofSeconds(5);

	private final RedisLink link;

	private final ShardFormat format;

	private final Duration timeout;

	private final Duration wholeShardTimeout;

	// Set by a time-out and cleared by a poll, so that only the poll waits for a dead
	// node.
	private final AtomicReferenceArray<@Nullable RedisFailure> silent;

	Shards(RedisLink link, ShardFormat format, Duration timeout) {
		this.link = link;
		this.format = format;
		this.timeout = timeout;
		this.wholeShardTimeout = (timeout.compareTo(WHOLE_SHARD_TIMEOUT) > 0) ? timeout : WHOLE_SHARD_TIMEOUT;
		this.silent = new AtomicReferenceArray<>(format.shards().size());
	}

	ShardFormat format() {
		return format;
	}

	/**
	 * Runs a script on some shards at once, on behalf of a caller who should not wait for
	 * a silent one.
	 */
	List<Reply> call(ShardScript script, List<Request> requests) {
		for (Request request : requests) {
			RedisFailure failure = silent.get(request.shard().index);
			if (failure != null) {
				throw failure;
			}
		}
		return exchange(script, requests);
	}

	ShardSurvey inspect() {
		List<Reply> replies = exchange(ShardScript.INSPECT,
				requests(format.shards(), 2, (shard) -> List.of(ShardFormat.HEADER_BYTES + shard.payloadBytes)));
		for (int i = 0; i < replies.size(); i++) {
			if (!replies.get(i).timedOut) {
				silent.set(i, null);
			}
		}
		return ShardSurvey.of(format, replies.stream().map(Reply::orThrow).toList());
	}

	/** Returns an eviction policy, on any shard's node, that can evict a shard. */
	Optional<String> harmfulEvictionPolicy() {
		return exchange(ShardScript.POLICY, requests(format.shards(), 1, (shard) -> List.of())).stream()
			.map((reply) -> new String(reply.orThrow(), StandardCharsets.US_ASCII))
			.filter((policy) -> policy.startsWith("allkeys-"))
			.findFirst();
	}

	/** Opens an empty next build of a shard, which every later add reaches. */
	void begin(Shard shard, String token) {
		expectReady(shard, run(ShardScript.BEGIN, shard, creation(shard, token)));
	}

	/** Adds the scanned bits to the next build, and makes that serve. */
	void commit(Shard shard, String token, ByteBuffer bits) {
		byte[] upload = new byte[ShardFormat.HEADER_BYTES + shard.payloadBytes];
		bits.get(upload, ShardFormat.HEADER_BYTES, shard.payloadBytes);
		byte[] reply = run(ShardScript.COMMIT, shard, List.of(token, upload));
		if (ShardState.of(reply) == ShardState.MISSING) {
			throw new RedisFailure("the new build of " + shard.key + " was lost or withdrawn before it was complete");
		}
		expectReady(shard, reply);
	}

	void abandon(List<Shard> shards, String token) {
		exchange(ShardScript.ABANDON, requests(shards, 2, (shard) -> List.of(token))).forEach(Reply::orThrow);
	}

	void suspend() {
		exchange(ShardScript.SUSPEND, requests(format.shards(), 2, (shard) -> List.of())).forEach(Reply::orThrow);
	}

	/** Trusts every shard as it is, and creates those that are missing. */
	void accept() {
		String token = ControlKey.newToken();
		format.shards().forEach((shard) -> expectReady(shard, run(ShardScript.ACCEPT, shard, creation(shard, token))));
	}

	/** Returns the bits of a shard that is ready. */
	LongBuffer read(Shard shard) {
		byte[] reply = run(ShardScript.READ, shard, List.of());
		expectReady(shard, reply);
		if (reply.length != 1 + shard.payloadBytes) {
			throw new RedisFailure(shard.key + " has the wrong length");
		}
		return ByteBuffer.wrap(reply, 1, shard.payloadBytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
	}

	private List<?> creation(Shard shard, String token) {
		return List.of(token, format.blankHeader(shard), ShardFormat.HEADER_BYTES + shard.payloadBytes - 1);
	}

	private byte[] run(ShardScript script, Shard shard, List<?> arguments) {
		int keys = (script == ShardScript.COMMIT) ? 3 : (script == ShardScript.BEGIN) ? 2 : 1;
		return RedisLink
			.await(link.send(script.lua, Arrays.copyOf(shard.keys, keys), shard.identity, arguments), wholeShardTimeout)
			.orThrow();
	}

	private List<Reply> exchange(ShardScript script, List<Request> requests) {
		List<CompletableFuture<byte[]>> calls = new ArrayList<>(requests.size());
		for (Request request : requests) {
			Shard shard = request.shard();
			calls.add(link.send(script.lua,
					Arrays.copyOfRange(shard.keys, request.firstKey(), request.firstKey() + request.keys()),
					shard.identity, request.arguments()));
		}
		List<Reply> replies = RedisLink.awaitAll(calls, timeout);
		for (int i = 0; i < replies.size(); i++) {
			if (replies.get(i).timedOut) {
				silent.set(requests.get(i).shard().index, replies.get(i).failure);
			}
		}
		return replies;
	}

	private static List<Request> requests(List<Shard> shards, int keys, Function<Shard, List<?>> arguments) {
		return shards.stream().map((shard) -> new Request(shard, 0, keys, arguments.apply(shard))).toList();
	}

	private static void expectReady(Shard shard, byte[] reply) {
		ShardState state = ShardState.of(reply);
		if (state != ShardState.READY) {
			throw new RedisFailure(shard.key + " " + state.meaning);
		}
	}

	/** A script's input for one shard: a run of the shard's keys, and arguments. */
	record Request(Shard shard, int firstKey, int keys, List<?> arguments) {
	}

}
