package dev.bloomstarter.internal.stream;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.redis.Descriptions;
import dev.bloomstarter.internal.redis.LuaScript;
import dev.bloomstarter.internal.redis.MismatchException;
import dev.bloomstarter.internal.redis.RedisFailure;
import org.jspecify.annotations.Nullable;

/** Runs the scripts on one filter's keys. Every call may throw a {@link RedisFailure}. */
final class JournalCalls {

	private static final int FORMAT = 1;

	private final JournalServer server;

	private final JournalClock clock;

	private final String keyStart;

	private final String description;

	private final byte[] subject;

	// While its slot moves, a cluster refuses a script that names a missing key. So an
	// exchange names only the two that exist.
	private final byte[][] exchangeKeys;

	private final byte[][] allKeys;

	private final String writer = Long.toHexString(new SecureRandom().nextLong());

	private volatile StreamHead head = StreamHead.UNKNOWN;

	JournalCalls(JournalServer server, String name, FilterSpec spec, JournalClock clock) {
		this.server = server;
		this.clock = clock;
		keyStart = server.settings.keyPrefix() + ":{" + name + ":journal}:";
		description = "format=" + FORMAT + " " + Descriptions.ofIdentity(spec)
				+ (spec.window().isZero() ? "" : " window=" + spec.window());
		subject = description.getBytes(StandardCharsets.UTF_8);
		allKeys = Stream.of("head", "entries", "snapshot", "upload")
			.map((key) -> key(key).getBytes(StandardCharsets.UTF_8))
			.toArray(byte[][]::new);
		exchangeKeys = Arrays.copyOf(allKeys, 2);
	}

	String key(String suffix) {
		return keyStart + suffix;
	}

	/** Appends changes once, however often the client sends them, and reads on. */
	Reply append(Position from, ChangeBatch changes, long sequence) {
		return parse(call(JournalScripts.APPEND, exchangeKeys, from.version(), from.number(),
				List.of(writer, sequence, changes.bytes)));
	}

	Reply read(Position from) {
		return parse(call(JournalScripts.READ, exchangeKeys, from.version(), from.number(), List.of()));
	}

	/**
	 * Applies the entries that exist now to a filter that does not serve yet.
	 * @return where that leaves it, or {@code null} if the position does not hold
	 */
	@Nullable Position catchUp(Position from, HashedBloomFilter filter) {
		Position position = from;
		long last = Long.MAX_VALUE;
		while (position.number() < last) {
			Reply reply = read(position);
			if (!reply.holds()) {
				return null;
			}
			last = Math.min(last, reply.last());
			for (Entry entry : reply.entries()) {
				position = position.after(entry);
				if (position.applies(entry)) {
					entry.changes().applyTo(filter, position.millis(), null);
				}
			}
		}
		return position;
	}

	/** Returns the head as the latest survey found it. */
	StreamHead head() {
		return head;
	}

	StreamHead survey(Offer offer) {
		StreamHead found = new StreamHead(
				new String(call(JournalScripts.SURVEY, allKeys, 0, 0, offer.arguments()), StandardCharsets.US_ASCII));
		clock.set(found.now());
		head = found;
		return found;
	}

	/** Returns whether the script has done what it is for. */
	boolean run(LuaScript script, long version, Object... arguments) {
		return fetch(script, version, arguments).isPresent();
	}

	/** Returns what the script replies, unless it declines. */
	Optional<ByteBuffer> fetch(LuaScript script, long version, Object... arguments) {
		ByteBuffer reply = ByteBuffer.wrap(call(script, allKeys, version, 0, List.of(arguments)));
		return (reply.get() == 'R') ? Optional.of(reply) : Optional.empty();
	}

	private byte[] call(LuaScript script, byte[][] keys, long version, long cursor, List<?> more) {
		List<Object> arguments = new ArrayList<>(List.of(clock.latestMicros(),
				TimeUnit.MICROSECONDS.convert(server.settings.settleTime()), version, cursor));
		arguments.addAll(more);

		byte[] reply = server.link.call(script, keys, subject, arguments, server.settings.timeout());
		if (reply[0] == 'F') {
			throw new MismatchException(Descriptions.differences(description,
					new String(reply, 1, reply.length - 1, StandardCharsets.UTF_8)), key("*"));
		}
		return reply;
	}

	private Reply parse(byte[] bytes) {
		ByteBuffer in = ByteBuffer.wrap(bytes);
		Reply reply = new Reply(in.get() == 'R', in.getLong(), in.getLong(), in.getLong(), in.getLong(),
				new ArrayList<>());
		while (in.hasRemaining()) {
			byte[] changes = new byte[in.getInt() - 2 * Long.BYTES];
			reply.entries().add(new Entry(in.getLong(), in.getLong(), new ChangeBatch(changes)));
			in.get(changes);
		}
		clock.set(reply.now());
		return reply;
	}

	/**
	 * The reply to an exchange.
	 *
	 * @param holds whether the caller's position is still one in this journal
	 * @param own the entry that has the caller's changes, or 0
	 * @param entries the next ones after the position, though perhaps not up to the last
	 */
	record Reply(boolean holds, long now, long epoch, long own, long last, List<Entry> entries) {
	}

}
