package dev.bloomstarter.internal.stream;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.lifecycle.Freshness;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.snapshot.Snapshots;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.internal.support.Worker;
import org.jspecify.annotations.Nullable;

/** One filter's journal and snapshot in Redis, as this instance uses them. */
public final class SharedJournal implements Snapshots {

	private static final Duration LONGEST_BEAT = Duration.ofMillis(200);

	private final FilterSettings settings;

	private final JournalServer server;

	private final JournalCalls calls;

	private final Exchanges exchanges;

	private final Heartbeat heartbeat;

	private final Saves saves;

	private final Keeper keeper;

	private final Watcher watcher;

	private final Freshness freshness;

	private final Duration beat;

	private final SharedThreads threads;

	private final Worker reader;

	private final Worker keeping;

	private int beatsSinceSurvey;

	private volatile boolean closed;

	public SharedJournal(FilterSettings settings, JournalServer server, JournalClock clock, Copy copy,
			Freshness freshness, SharedThreads threads) {
		OwnAdds ownAdds = new OwnAdds();
		this.settings = settings;
		this.server = server;
		this.freshness = freshness;
		this.threads = threads;
		this.beat = following(settings, server).interval();
		this.calls = new JournalCalls(server, settings.name(), settings.shape().withDefaults(), clock);
		this.exchanges = new Exchanges(calls, copy, freshness, ownAdds);
		this.heartbeat = new Heartbeat(settings.label(), exchanges, beat, server.settings);
		this.saves = new Saves(settings, calls, exchanges, copy);
		this.keeper = new Keeper(settings, server.settings, calls, exchanges, ownAdds, saves, heartbeat, copy,
				freshness);
		this.watcher = new Watcher(server.connections, calls.key("entries"), exchanges);
		this.reader = new Worker(threads, threads.unqueued());
		this.keeping = new Worker(threads, threads.unqueued());
	}

	/** Returns how such a filter follows its journal. */
	public static FollowSettings following(FilterSettings settings, JournalServer server) {
		Duration maxStaleness = Objects.requireNonNull(Objects.requireNonNull(settings.journal()).maxStaleness());
		Duration beat = Stream.of(maxStaleness, server.settings.settleTime())
			.filter((limit) -> !limit.isZero())
			.map((limit) -> limit.dividedBy(FollowSettings.USUAL_INTERVALS))
			.reduce(LONGEST_BEAT, BinaryOperator.minBy(Comparator.naturalOrder()));
		return new FollowSettings(beat, maxStaleness);
	}

	/**
	 * Loads the copy if Redis can give one now, and follows the journal until the close:
	 * beans use the filter before the application has started and after it has stopped.
	 */
	public void open() {
		server.link.open();
		reader.start();
		reader.repeat(beat, heartbeat::beat);
		freshness.onWait(() -> reader.execute(exchanges::read));
		try {
			join();
		}
		catch (RuntimeException | Error ex) {
			close(false);
			throw ex;
		}
		keeping.start();
		keeping.repeat(beat, this::keep);
		if (server.watchers.tryAcquire()) {
			threads.unqueued().execute(watcher);
		}
	}

	// A filter that this start creates is waited for, or its first keys would all count
	// as duplicates.
	private void join() {
		long deadline = System.nanoTime() + 3 * server.settings.settleTime().toNanos();
		// A client's first calls are slow, and one time-out should not skip the checks.
		for (int failures = 0; failures < 2;) {
			try {
				keeper.step();
				if (exchanges.isAttached() || !keeper.mayCreate() || System.nanoTime() - deadline > 0) {
					return;
				}
				LockSupport.parkNanos(beat.toNanos());
			}
			catch (RedisFailure ex) {
				ex.refuseIfMisconfigured("journal.store", calls.key("*"));
				failures++;
			}
		}
	}

	private void keep() {
		if (!exchanges.isAttached() || ++beatsSinceSurvey >= FollowSettings.USUAL_INTERVALS) {
			beatsSinceSurvey = 0;
			try {
				keeper.step();
			}
			catch (RedisFailure ex) {
				// The copy's freshness reports it.
			}
		}
	}

	/**
	 * Returns once Redis has the changes and the copy has applied them.
	 * @param outcomes takes whether each key was new, or was removed; {@code null} for
	 * adds that were written before
	 * @return why the outcomes cannot be trusted, if so
	 */
	public @Nullable String write(Changes changes, boolean @Nullable [] outcomes) {
		if (closed) {
			throw new BloomFilterUnavailableException(settings.label() + " has been closed with its application.",
					false, null);
		}
		Head head = keeper.head();
		// Only an attached instance cuts it, and there may be none.
		if (head.isSettled() && !exchanges.isAttached()
				&& Math.min(head.sizeBytes(), head.unsavedBytes()) > 2 * saves.maxBytes()) {
			throw settings.unready("its journal is full, and " + freshness.doubt(freshness.stamp()), false);
		}
		try {
			return exchanges.write(changes, outcomes);
		}
		catch (RedisFailure ex) {
			throw ex.reported(settings.label() + " does not know whether its journal has taken a change");
		}
	}

	/** Applies the entries that exist now, and returns whether the copy is current. */
	public boolean read() {
		return exchanges.read();
	}

	public boolean isAttached() {
		return exchanges.isAttached();
	}

	/** Returns a number that changes whenever Redis may have lost entries. */
	public long epoch() {
		return exchanges.isAttached() ? exchanges.position().epoch() : 0;
	}

	/** Gives a filter that is being rebuilt every entry that is kept. */
	public void replayInto(HashedBloomFilter filter) {
		Head head;
		do {
			head = keeper.survey();
			if (!exchanges.isAttached()) {
				throw new IllegalStateException(Exchanges.DETACHED);
			}
		}
		while (calls.catchUp(head.start(), filter) == null);
	}

	/** Suspends or resumes the filter on all instances. */
	public void hold(boolean suspended) {
		try {
			keeper.hold(suspended);
		}
		catch (RedisFailure ex) {
			throw ex.reported(settings.label() + " cannot be " + (suspended ? "suspended" : "resumed"));
		}
	}

	/** Carries on with what is left after a loss. */
	public void acceptLoss() {
		storing("resumed", () -> {
			keeper.acceptLoss();
			return true;
		});
	}

	@Override
	public SavedSnapshot save() {
		return storing("saved", keeper::save);
	}

	private <T> T storing(String operation, Storing<T> step) {
		try {
			return step.run();
		}
		catch (IOException | RedisFailure ex) {
			throw new UncheckedIOException(settings.label() + " cannot be " + operation + ": " + ex.getMessage(),
					new IOException(ex.getMessage(), ex.getCause()));
		}
	}

	@Override
	public void saveSoon() {
		saves.want();
	}

	@Override
	public SnapshotStatus status() {
		return saves.status(keeper.head(), keeper.hasRestored(), missingSince());
	}

	public JournalStatus journalStatus() {
		RedisFailure failure = exchanges.failure();
		return new Report("redis", keeper.head().sizeBytes(),
				(failure != null) ? failure.getMessage() : exchanges.refusal());
	}

	// A source supplies such adds, and a window forgets them.
	private @Nullable Instant missingSince() {
		Head head = keeper.head();
		Duration window = settings.shape().withDefaults().window();
		boolean forgotten = !window.isZero()
				&& head.now() - head.settledAt() > 2 * TimeUnit.MICROSECONDS.convert(window);
		return (head.missingSince() == 0 || settings.source() != null || forgotten) ? null
				: Head.instant(head.missingSince());
	}

	@Override
	public void report(Findings findings) {
		saves.report(findings);
		String refusal = exchanges.refusal();
		if (refusal != null) {
			findings.degrade("Its journal cannot be written, so writes fail: " + refusal);
		}
		Instant since = missingSince();
		if (since != null) {
			findings.warn(
					"Redis may have lost data, and the instances have put back what they had. If one was dead or silent meanwhile, its adds since "
							+ since + " may be missing. Resume the filter to end this warning.");
		}
	}

	@Override
	public void close(boolean save) {
		closed = true;
		watcher.end();
		keeping.stop();
		reader.stop();
		server.link.close();
	}

	private interface Storing<T> {

		T run() throws IOException;

	}

	private record Report(String store, long sizeBytes, @Nullable String lastError) implements JournalStatus {
	}

}
