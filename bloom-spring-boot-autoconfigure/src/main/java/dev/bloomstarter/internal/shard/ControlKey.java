package dev.bloomstarter.internal.shard;

import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

import dev.bloomstarter.internal.redis.MismatchException;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.redis.RedisLink;
import dev.bloomstarter.internal.settings.RedisSettings;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * This instance's side of the control key, through which instances agree on who builds,
 * and whether the filter is suspended.
 * <p>
 * Every call also renews this instance's lease, and offers the latest suspend or resume
 * that it knows of, so that a live instance restores what Redis has lost. Calls run one
 * at a time, which keeps their views in order.
 */
final class ControlKey {

	private static final Log logger = LogFactory.getLog(ControlKey.class);

	private static final String NONE = "-";

	private static final SecureRandom RANDOM = new SecureRandom();

	private final String id = newToken();

	private final RedisLink link;

	private final ShardFormat format;

	private final RedisSettings settings;

	private String lease = NONE;

	private Runnable onLeaseLost = () -> {
	};

	private volatile View view = new View(0, false, NONE, NONE, NONE, NONE, NONE);

	private volatile String source = NONE;

	ControlKey(RedisLink link, ShardFormat format, RedisSettings settings) {
		this.link = link;
		this.format = format;
		this.settings = settings;

	}

	/** Returns 16 characters that no other build or instance has. */
	static String newToken() {
		return HexFormat.of().toHexDigits(RANDOM.nextLong());
	}

	/** Returns the latest reply, without any I/O. */
	View view() {
		return view;
	}

	synchronized View checkIn() {
		return call(Operation.CHECK_IN);
	}

	/** Tries to become the one instance that builds. */
	synchronized boolean claim(String token, Runnable onLost) {
		lease = token;
		onLeaseLost = () -> {
		};
		try {
			call(Operation.CLAIM);
		}
		catch (RuntimeException ex) {
			lease = NONE;
			throw ex;
		}
		onLeaseLost = onLost;
		return lease.equals(token);
	}

	/** Tells all instances that a build has begun, which outdates their failures. */
	synchronized void announce() {
		call(Operation.ANNOUNCE);
	}

	synchronized void release() {
		onLeaseLost = () -> {
		};
		try {
			call(Operation.RELEASE);
		}
		catch (RedisFailure ex) {
			logger.debug("The lease will run out instead", ex);
		}
		finally {
			lease = NONE;
		}
	}

	/**
	 * Names this instance's source, which Redis takes for the filter's if it knows of
	 * none.
	 */
	void offerSource(@Nullable String fingerprint) {
		source = Objects.requireNonNullElse(fingerprint, NONE);
	}

	/**
	 * Records the source of a build. One of some shards leaves the others as they were.
	 */
	synchronized void built(String fingerprint, boolean allShards) {
		source = (allShards || fingerprint.equals(view.source())) ? fingerprint : "mixed";
		try {
			call(Operation.SOURCE);
		}
		catch (RedisFailure ex) {
			logger.debug("The old source stays on record", ex);
		}
		finally {
			source = fingerprint;
		}
	}

	boolean wasBuiltFromAnotherSource() {
		String stored = view.source();
		return !source.equals(NONE) && !stored.equals(NONE) && !stored.equals(source);
	}

	synchronized void setSuspended(boolean suspended) {
		call(suspended ? Operation.SUSPEND : Operation.RESUME);
	}

	/**
	 * Returns whether this instance is the first to ask about a time of the rebuild
	 * schedule.
	 */
	synchronized boolean isFirstFor(Instant occasion) {
		return call(Operation.SCHEDULE, occasion.toEpochMilli()).scheduler().equals(id);
	}

	/** Tries to be, or to stay, the one instance that checks the filter for that long. */
	synchronized boolean takesSelfChecks(Duration time) {
		return call(Operation.CHECK, time.toMillis()).checker().equals(id);
	}

	private View call(Operation operation) {
		return call(operation, 0);
	}

	private View call(Operation operation, long millis) {
		List<?> arguments = List.of(operation, id, view.suspension(), view.suspended(), lease,
				settings.lease().toMillis(), millis, source);
		byte[] reply = RedisLink
			.await(link.send(ShardScript.CONTROL.lua, new byte[][] { RedisLink.ascii(format.controlKey()) },
					RedisLink.ascii(format.description()), arguments), settings.timeout())
			.orThrow();
		String text = new String(reply, StandardCharsets.US_ASCII);
		if (ShardState.of(reply) != ShardState.READY) {
			throw new MismatchException(format.differences(text.substring(1)), format.keyPattern());
		}
		String[] fields = text.split(" ", -1);
		view = new View(Long.parseLong(fields[1]), Boolean.parseBoolean(fields[2]), fields[3], fields[4], fields[5],
				fields[6], fields[7]);
		if (!lease.equals(NONE) && !lease.equals(view.lease())) {
			lease = NONE;
			onLeaseLost.run();
		}
		return view;
	}

	/**
	 * What the control key held.
	 *
	 * @param suspension rises with every suspend and resume
	 * @param lease the token of the build that has the lease
	 * @param build the token of the latest build that was announced
	 * @param scheduler the instance that has the latest scheduled rebuild
	 * @param source the fingerprint of the source that the shards were built from
	 * @param checker the instance that has the latest self-check
	 */
	record View(long suspension, boolean suspended, String lease, String build, String scheduler, String source,
			String checker) {

		boolean leased() {
			return !lease.equals(NONE);
		}

	}

	private enum Operation {

		CHECK_IN, CLAIM, ANNOUNCE, RELEASE, SUSPEND, RESUME, SCHEDULE, SOURCE, CHECK

	}

}
