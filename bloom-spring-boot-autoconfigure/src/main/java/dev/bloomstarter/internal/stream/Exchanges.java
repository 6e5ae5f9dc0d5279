package dev.bloomstarter.internal.stream;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

import dev.bloomstarter.internal.engine.WriteGate;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.support.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * Appends this instance's changes, and applies everybody's to the copy in the journal's
 * order. The copy is attached while its position holds; {@link JournalRecovery} attaches
 * it again.
 */
final class Exchanges {

	static final String DETACHED = "it has lost its place in the journal, and is about to reload";

	private final JournalCalls calls;

	private final WriteGate gate;

	private final Freshness freshness;

	private final OwnAdds ownAdds = new OwnAdds();

	private final GroupCommit groupCommit = new GroupCommit(this::exchange);

	// The rest is written only in a turn.
	private long sequence;

	private volatile Position position = Position.NOWHERE;

	private volatile boolean attached;

	private final AtomicLong attachments = new AtomicLong();

	private volatile long applying;

	private volatile Moment currentAt = new Moment(System.nanoTime(), 0);

	private volatile @Nullable RedisFailure failure;

	private volatile @Nullable String refusal;

	Exchanges(JournalCalls calls, WriteGate gate, Freshness freshness) {
		this.calls = calls;
		this.gate = gate;
		this.freshness = freshness;
	}

	/**
	 * Returns once Redis has the changes and the copy has applied them.
	 * @return why the outcomes cannot be trusted, if so
	 */
	@Nullable String write(ChangeBatch changes, boolean @Nullable [] outcomes) {
		// One call waits for a silent server. The heartbeat finds out when it is back.
		if (failure instanceof RedisFailure.Silence silence) {
			throw silence;
		}
		Request request = new Request(changes, outcomes);
		groupCommit.serve(request);
		if (request.failure != null) {
			throw request.failure;
		}
		return request.unreadyReason;
	}

	/** Applies the entries that exist now, and returns whether the copy is current. */
	boolean read() {
		Request request = new Request(null, null);
		groupCommit.serve(request);
		return request.failure == null && request.unreadyReason == null;
	}

	/** Runs what gives the copy that position, and follows on from there. */
	void attach(Position at, Runnable swap) {
		groupCommit.betweenExchanges(() -> {
			attachments.incrementAndGet();
			swap.run();
			position = at;
			applying = at.number();
			attached = true;
		});
	}

	void detach() {
		groupCommit.betweenExchanges(() -> detach(List.of(), 0));
	}

	/** Returns a number that moves whenever the copy is attached anew. */
	long attachments() {
		return attachments.get();
	}

	/** Appends this instance's latest adds again, where Redis may have lost them. */
	void appendLostAdds(StreamHead head) {
		ownAdds.appendAgain(head, (adds) -> write(adds, null));
	}

	void forgetOwnAddsOlderThan(Duration age) {
		ownAdds.forgetBefore(currentAt.micros() - TimeUnit.MICROSECONDS.convert(age));
	}

	boolean isAttached() {
		return attached;
	}

	/** Returns where the copy stands, or stood when it was detached. */
	Position position() {
		return position;
	}

	/** Returns the last entry of which the copy may have anything. */
	long reach() {
		return Math.max(applying, position.addsOnlyUntil());
	}

	Moment currentAt() {
		return currentAt;
	}

	/** Returns why the latest exchange failed, if it did. */
	@Nullable RedisFailure failure() {
		return failure;
	}

	/**
	 * Returns why Redis refused the latest write, if it did, though it may answer reads.
	 */
	@Nullable String refusal() {
		return refusal;
	}

	private void exchange(List<Request> batch) {
		RedisFailure refused = null;
		try {
			try {
				appendAndApply(batch);
				refusal = (batch.get(0).changes != null) ? null : refusal;
			}
			catch (RedisFailure ex) {
				if (!RedisFailure.hasCode(ex, "OOM ")) {
					throw ex;
				}
				refused = ex;
				refusal = "Redis is out of memory";

			}
			failure = null;
		}
		catch (RuntimeException | Error ex) {
			failure = (ex instanceof RedisFailure known) ? known : null;
			freshness.fail(Secrets.describe(ex));
			throw ex;
		}

		if (refused != null) {
			throw refused;
		}
	}

	private void appendAndApply(List<Request> batch) {
		ChangeBatch changes = changesOf(batch);
		Position from = attached ? position : Position.NOWHERE;
		long start = System.nanoTime();
		JournalCalls.Reply first = (changes != null) ? calls.append(from, changes, ++sequence) : calls.read(from);
		if (changes != null && !changes.areRemoves()) {
			ownAdds.remember(changes, first.epoch(), first.now());
		}
		for (JournalCalls.Reply reply = first; reply.holds(); reply = calls.read(position)) {
			for (Entry entry : reply.entries()) {
				apply(entry, (position.number() + 1 == first.own()) ? batch : List.of());
			}
			if (position.number() >= first.last()) {
				currentAt = new Moment(start, first.now());
				freshness.renew(start);
				return;
			}
		}
		detach(batch, first.now());
	}

	private static @Nullable ChangeBatch changesOf(List<Request> batch) {
		List<ChangeBatch> parts = new ArrayList<>(batch.size());
		for (Request request : batch) {
			if (request.changes != null) {
				parts.add(request.changes);
			}
		}
		return parts.isEmpty() ? null : ChangeBatch.join(parts);
	}

	private void apply(Entry entry, List<Request> owners) {
		Position next = position.after(entry);
		applying = next.number();
		if (owners.isEmpty() && next.applies(entry)) {
			apply(entry.changes(), next.millis(), null);
		}
		for (Request owner : owners) {
			apply(Objects.requireNonNull(owner.changes), next.millis(), owner.outcomes);
		}
		position = next;
	}

	private void apply(ChangeBatch changes, long epochMillis, boolean @Nullable [] outcomes) {
		gate.apply((serving, incoming) -> {
			changes.applyTo(serving, epochMillis, outcomes);
			if (incoming != null && !changes.areRemoves()) {
				changes.applyTo(incoming, epochMillis, null);
			}
		});
	}

	private void detach(List<Request> batch, long now) {
		if (attached) {
			attached = false;
			freshness.withhold(DETACHED);
		}
		for (Request request : batch) {
			request.unreadyReason = Objects.requireNonNullElse(freshness.unreadyReason(), DETACHED);
			// So that best-effort answers see this instance's adds.
			if (request.changes != null && request.outcomes != null && !request.changes.areRemoves()) {
				apply(request.changes, now / 1000, request.outcomes);
			}
		}
	}

	/** A time by this process's {@link System#nanoTime} and by the journal. */
	record Moment(long nanos, long micros) {
	}

}
