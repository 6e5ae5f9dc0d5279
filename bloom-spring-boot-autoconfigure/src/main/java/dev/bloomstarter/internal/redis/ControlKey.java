package dev.bloomstarter.internal.redis;

import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

import dev.bloomstarter.internal.settings.RedisSettings;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * This instance's side of the control key, through which instances agree on who builds,
 * whom a build waits for, and whether the filter is suspended.
 * <p>
 * Every call also says that this instance is alive, renews its lease, and offers the
 * latest suspend or resume that it knows of, so that a live instance restores what Redis
 * has lost. Calls run one at a time, which keeps their views in order.
 */
final class ControlKey {

	private static final Log logger = LogFactory.getLog(ControlKey.class);

	private static final String NONE = "-";

	private static final SecureRandom RANDOM = new SecureRandom();

	private final String id = newToken();

	private final RedisLink link;

	private final ShardFormat format;

	private final RedisSettings settings;

	private final Duration stay;

	private final Roster roster;

	private String acknowledged = NONE;

	private String lease = NONE;

	private Runnable onLeaseLost = () -> {
	};

	private volatile View view = new View(Duration.ZERO, 0, false, NONE, NONE, NONE, NONE, 0);

	private volatile String source = NONE;

	ControlKey(RedisLink link, ShardFormat format, RedisSettings settings, Duration grace) {
		this.link = link;
		this.format = format;
		this.settings = settings;
		// By then the rows of an instance that fell silent are committed, and a scan sees
		// them.
		this.stay = settings.lease().plus(grace);
		this.roster = new Roster(settings.rollCall().plus(settings.timeout()));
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

	/**
	 * Returns a build that has been announced and still lacks this instance's recent
	 * keys.
	 */
	synchronized Optional<String> unacknowledged() {
		return Optional.of(view.build()).filter((build) -> !build.equals(NONE) && !build.equals(acknowledged));
	}

	synchronized void acknowledge(String build) {
		acknowledged = build;
		checkIn();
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

	/** Asks all instances for their recent keys, once the build's shards take adds. */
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
		return call(Operation.SCHEDULE, stay, acknowledged, occasion).scheduler().equals(id);
	}

	/**
	 * Says that this instance will answer no more, and for how long builds must allow for
	 * its commits.
	 */
	synchronized void leave(Duration uncommitted) {
		call(Operation.RELEASE, uncommitted, Roster.LEFT, Instant.EPOCH);
	}

	private View call(Operation operation) {
		return call(operation, stay, acknowledged, Instant.EPOCH);
	}

	private View call(Operation operation, Duration stay, String acknowledged, Instant occasion) {
		List<?> arguments = List.of(operation, id, stay.toMillis(), acknowledged, view.suspension(), view.suspended(),
				lease, settings.lease().toMillis(), occasion.toEpochMilli(), source);
		byte[] reply = RedisLink
			.await(link.send(Script.CONTROL, new byte[][] { ShardFormat.ascii(format.controlKey()) },
					ShardFormat.ascii(format.description()), arguments), settings.timeout())
			.orThrow();
		String text = new String(reply, StandardCharsets.US_ASCII);
		if (ShardState.of(reply) != ShardState.READY) {
			throw new MismatchException(format.differences(text.substring(1)));
		}
		view = parse(text.split(" ", -1));
		if (!lease.equals(NONE) && !lease.equals(view.lease())) {
			lease = NONE;
			onLeaseLost.run();
		}
		return view;
	}

	private View parse(String[] fields) {
		Map<String, Roster.Member> listed = new HashMap<>();
		for (int i = 8; i < fields.length; i += 3) {
			listed.put(fields[i], new Roster.Member(Duration.ofMillis(Long.parseLong(fields[i + 1])), fields[i + 2]));
		}
		roster.update(listed);
		return new View(Duration.ofMillis(Long.parseLong(fields[1])), Long.parseLong(fields[2]),
				Boolean.parseBoolean(fields[3]), fields[4], fields[5], fields[6], fields[7],
				roster.missingFrom(fields[5]));
	}

	/**
	 * What the control key held.
	 *
	 * @param age the time since it was created, or found itself on another server
	 * @param suspension rises with every suspend and resume
	 * @param lease the token of the build that has the lease
	 * @param build the token of the latest build that was announced
	 * @param scheduler the instance that has the latest scheduled rebuild
	 * @param source the fingerprint of the source that the shards were built from
	 * @param awaited how many instances have yet to acknowledge that build
	 */
	record View(Duration age, long suspension, boolean suspended, String lease, String build, String scheduler,
			String source, long awaited) {

		boolean leased() {
			return !lease.equals(NONE);
		}

	}

	private enum Operation {

		CHECK_IN, CLAIM, ANNOUNCE, RELEASE, SUSPEND, RESUME, SCHEDULE, SOURCE

	}

}
