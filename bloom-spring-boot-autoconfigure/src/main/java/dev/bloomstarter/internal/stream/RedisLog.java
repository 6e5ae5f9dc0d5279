package dev.bloomstarter.internal.stream;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.engine.Added;
import dev.bloomstarter.internal.engine.ChangeLog;
import dev.bloomstarter.internal.engine.WriteGate;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.tx.PendingAdds;
import org.jspecify.annotations.Nullable;

/**
 * A journal in Redis as a filter's log. All changes reach the filter from there, this
 * instance's own too.
 */
final class RedisLog implements ChangeLog {

	private final FilterSettings settings;

	private final StateMachine state;

	private final WriteGate gate;

	private final JournalCalls calls;

	private final Exchanges exchanges;

	private final Freshness freshness;

	private final @Nullable PendingAdds pending;

	private volatile boolean closed;

	RedisLog(FilterSettings settings, StateMachine state, WriteGate gate, JournalCalls calls, Exchanges exchanges,
			Freshness freshness) {
		SourceSettings source = settings.source();
		this.settings = settings;
		this.state = state;
		this.gate = gate;
		this.calls = calls;
		this.exchanges = exchanges;
		this.freshness = freshness;
		pending = (source != null) ? PendingAdds.acrossRedis(source.grace(), ChangeBatch.MAX_KEYS,
				(keys) -> write(ChangeBatch.adds(keys), null)) : null;
	}

	@Nullable PendingAdds pendingAdds() {
		return pending;
	}

	@Override
	public int runLength() {
		return ChangeBatch.MAX_KEYS;
	}

	@Override
	public Freshness freshness() {
		return freshness;
	}

	@Override
	public Added add(long lower, long upper) {
		boolean[] isNew = new boolean[1];
		String reason = add(HashRun.of(lower, upper), isNew);
		return Added.of(isNew[0], reason);
	}

	@Override
	public @Nullable String add(HashRun keys, boolean[] isNew) {
		if (pending != null) {
			pending.note(keys);
		}
		return send(ChangeBatch.adds(keys), isNew);
	}

	// A key that is absent here may be a false positive in another copy, where its remove
	// would cost other keys their counts.
	@Override
	public boolean remove(long lower, long upper) {
		if (freshness.unreadyReason() != null || !(gate.serving().containsHash(lower, upper)
				|| (exchanges.read() && gate.serving().containsHash(lower, upper)))) {
			return false;
		}
		boolean[] removed = new boolean[1];
		String reason = send(ChangeBatch.removes(HashRun.of(lower, upper)), removed);
		if (reason != null) {
			throw new BloomFilterUnavailableException(settings.label()
					+ " does not know whether its journal has taken a remove, which must not be repeated: " + reason,
					false, null);
		}
		return removed[0];
	}

	private @Nullable String send(ChangeBatch changes, boolean[] outcomes) {
		gate.awaitNoPause();
		long attachments = exchanges.attachments();
		String before = state.phase().reason();
		String inJournal = write(changes, outcomes);
		if (before != null || inJournal != null) {
			return (before != null) ? before : inJournal;
		}
		return (exchanges.attachments() == attachments) ? null : "its copy has been reloaded meanwhile";
	}

	/**
	 * Returns once Redis has the changes and the copy has applied them.
	 * @param outcomes takes whether each key was new, or was removed; {@code null} for
	 * adds that were written before
	 * @return why the outcomes cannot be trusted, if so
	 */
	private @Nullable String write(ChangeBatch changes, boolean @Nullable [] outcomes) {
		if (closed) {
			throw new BloomFilterUnavailableException(settings.label() + " has been closed with its application.",
					false, null);
		}
		StreamHead head = calls.head();
		// Only an attached instance cuts it, and there may be none.
		if (head.isSettled() && !exchanges.isAttached() && Math.min(head.sizeBytes(), head.unsavedBytes()) > 2
				* RedisTarget.maxBytes(settings, gate.serving())) {
			throw settings.unready("its journal is full, and " + freshness.unreadyReason(), false);
		}
		try {
			return exchanges.write(changes, outcomes);
		}
		catch (RedisFailure ex) {
			throw ex.reported(settings.label() + " does not know whether its journal has taken a change");
		}
	}

	@Override
	public void checkTakes(String operation) {
		throw new UnsupportedOperationException(settings.label() + " has journal.store: redis, and the keys of "
				+ operation + " cannot be listed for the other instances. Add the keys, or " + operation
				+ " a copy made with save and load.");
	}

	@Override
	public JournalStatus status() {
		RedisFailure failure = exchanges.failure();
		return new Status("redis", calls.head().sizeBytes(),
				(failure != null) ? failure.getMessage() : exchanges.refusal());
	}

	@Override
	public void report(Findings findings) {
		String refusal = exchanges.refusal();
		if (refusal != null) {
			findings.degrade("Its journal cannot be written, so writes fail: " + refusal);
		}
	}

	@Override
	public void close(boolean save) {
		closed = true;
	}

}
