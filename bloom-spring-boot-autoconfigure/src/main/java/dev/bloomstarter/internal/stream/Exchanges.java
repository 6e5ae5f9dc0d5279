package dev.bloomstarter.internal.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

import dev.bloomstarter.internal.lifecycle.Freshness;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.support.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * Appends this instance's changes, and applies everybody's to the copy in the journal's
 * order. The copy is attached while its position holds; {@link Keeper} attaches it again.
 */
final class Exchanges {

	static final String DETACHED = "it has lost its place in the journal, and is about to reload";

	private final JournalCalls calls;

	private final Copy copy;

	private final Freshness freshness;

	private final OwnAdds ownAdds;

	private final Turns turns = new Turns(this::exchange);

	// The rest is written only in a turn.
	private long sequence;

	private volatile Position position = Position.NOWHERE;

	private volatile boolean attached;

	private volatile long applying;

	private volatile Moment currentAt = new Moment(System.nanoTime(), 0);

	private volatile @Nullable RedisFailure failure;

	private volatile @Nullable String refusal;

	Exchanges(JournalCalls calls, Copy copy, Freshness freshness, OwnAdds ownAdds) {
		this.calls = calls;
		this.copy = copy;
		this.freshness = freshness;
		this.ownAdds = ownAdds;
	}

	/**
	 * Returns once Redis has the changes and the copy has applied them.
	 * @return why the outcomes cannot be trusted, if so
	 */
	@Nullable String write(Changes changes, boolean @Nullable [] outcomes) {
		// One call waits for a silent server. The heartbeat finds out when it is back.
		if (failure instanceof RedisFailure.Silence silence) {
			throw silence;
		}
		Request request = new Request(changes, outcomes);
		turns.serve(request);
		if (request.failure != null) {
			throw request.failure;
		}
		return request.doubt;
	}

	/** Applies the entries that exist now, and returns whether the copy is current. */
	boolean read() {
		Request request = new Request(null, null);
		turns.serve(request);
		return request.failure == null && request.doubt == null;
	}

	/** Runs what gives the copy that position, and follows on from there. */
	void attach(Position at, Runnable swap) {
		turns.betweenExchanges(() -> {
			swap.run();
			position = at;
			applying = at.number();
			attached = true;
		});
	}

	void detach() {
		turns.betweenExchanges(() -> detach(List.of(), 0));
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
		CompletableFuture<Boolean> waiters = freshness.takeWaiters();
		boolean current = false;
		RedisFailure refused = null;
		try {
			try {
				current = appendAndApply(batch);
				refusal = (batch.get(0).changes != null) ? null : refusal;
			}
			catch (RedisFailure ex) {
				if (!RedisFailure.hasCode(ex, "OOM ")) {
					throw ex;
				}
				refused = ex;
				refusal = "Redis is out of memory";
				// Lookups may be waiting for this exchange.
				current = appendAndApply(List.of(new Request(null, null)));
			}
			failure = null;
		}
		catch (RuntimeException | Error ex) {
			failure = (ex instanceof RedisFailure known) ? known : null;
			freshness.fail(Secrets.describe(ex));
			throw ex;
		}
		finally {
			waiters.complete(current);
		}
		if (refused != null) {
			throw refused;
		}
	}

	private boolean appendAndApply(List<Request> batch) {
		Changes changes = changesOf(batch);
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
				return true;
			}
		}
		detach(batch, first.now());
		return false;
	}

	private static @Nullable Changes changesOf(List<Request> batch) {
		List<Changes> parts = new ArrayList<>(batch.size());
		for (Request request : batch) {
			if (request.changes != null) {
				parts.add(request.changes);
			}
		}
		return parts.isEmpty() ? null : Changes.join(parts);
	}

	private void apply(Entry entry, List<Request> owners) {
		Position next = position.after(entry);
		applying = next.number();
		if (owners.isEmpty() && next.applies(entry)) {
			copy.apply(entry.changes(), next.millis(), null);
		}
		for (Request owner : owners) {
			copy.apply(Objects.requireNonNull(owner.changes), next.millis(), owner.outcomes);
		}
		position = next;
	}

	private void detach(List<Request> batch, long now) {
		if (attached) {
			attached = false;
			freshness.withhold(DETACHED);
		}
		for (Request request : batch) {
			request.doubt = Objects.requireNonNullElse(freshness.doubt(freshness.stamp()), DETACHED);
			// So that best-effort answers see this instance's adds.
			if (request.changes != null && request.outcomes != null && !request.changes.areRemoves()) {
				copy.apply(request.changes, now / 1000, request.outcomes);
			}
		}
	}

	/** A time by this process's {@link System#nanoTime} and by the journal. */
	record Moment(long nanos, long micros) {
	}

}
