package dev.bloomstarter.internal.stream;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.engine.LocalFilter;
import dev.bloomstarter.internal.engine.LocalLoad;
import dev.bloomstarter.internal.engine.WriteGate;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.KeyRules;
import dev.bloomstarter.internal.load.LoadPlan;
import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.snapshot.StateLine;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

/** Puts a filter together whose journal is in Redis, and runs its background work. */
public final class SharedJournal implements FilterPart {

	private static final Duration LONGEST_BEAT = Duration.ofMillis(200);

	private final JournalServer server;

	private final Duration beat;

	private final JournalCalls calls;

	private final Exchanges exchanges;

	private final Reloader reloader;

	private final JournalRecovery recovery;

	private final Job heartbeats;

	private final Job reads;

	private final SharedThreads threads;

	private final FilterParts parts;

	private @Nullable Watcher watcher;

	private long createdBy = System.nanoTime();

	private SharedJournal(FilterSettings given, JournalServer server, SharedThreads threads) {
		JournalClock clock = new JournalClock();
		FilterSettings settings = given.withClock(clock);
		FilterSpec spec = settings.shape().withDefaults();
		SourceSettings source = settings.source();
		FollowSettings follow = following(settings, server);
		Freshness freshness = new Freshness(follow, "journal");
		// Without a source, its freshness alone says whether it is ready.
		StateMachine state = new StateMachine(settings.label(), (source == null) ? StateMachine.Phase.COMPLETE
				: new StateMachine.Phase(BloomFilterState.LOADING, Reloader.UNSCANNED));
		RestoredFilter empty = RestoredFilter.empty(settings, spec, StateLine.UNKNOWN, null);
		WriteGate gate = new WriteGate(settings, empty.filter(), state, null);
		this.server = server;
		this.threads = threads;
		beat = follow.interval();
		calls = new JournalCalls(server, settings.name(), spec, clock);
		exchanges = new Exchanges(calls, gate, freshness);
		RedisLog log = new RedisLog(settings, state, gate, calls, exchanges, freshness);
		LocalFilter filter = new LocalFilter(settings, state, empty, gate, log, log.pendingAdds());
		Heartbeat heartbeat = new Heartbeat(settings.label(), exchanges, beat, server.settings);
		reloader = new Reloader(settings, server.settings, calls, exchanges, heartbeat, filter);
		RedisTarget target = new RedisTarget(settings, calls, exchanges, filter, reloader);
		Saver saver = new Saver(settings, target, null, threads);
		recovery = new JournalRecovery(settings, server.settings, calls, exchanges, filter, reloader, target, saver,
				threads);
		heartbeats = new Job(threads, threads.unqueued(), heartbeat::beat);
		reads = new Job(threads, threads.unqueued(), exchanges::read);
		freshness.renewWith(reads);
		filter.saveWith(saver, null);

		KeyRules rules = spec.keyRules();
		Loader loader = null;
		if (source != null) {
			LocalLoad load = new LocalLoad(filter, spec, rules, new LoadPlan(LoadPlan.Read.ALL, Reloader.UNSCANNED),
					Instant.EPOCH, saver, reloader);
			loader = new Loader(given, source, state, rules, load, threads);
			reloader.scanWith(load, loader);
		}
		parts = new FilterParts(given, spec, rules, "shared through a journal in Redis", state, filter, saver, null,
				loader, this, recovery::acceptLoss);
	}

	/**
	 * Joins the journal, and loads the copy if Redis can give one now. The filter is safe
	 * to use when this returns, though perhaps unready.
	 */
	public static FilterParts open(FilterSettings settings, JournalServer server, SharedThreads threads) {
		SharedJournal journal = new SharedJournal(settings, server, threads);
		server.link.open();
		try {
			journal.join();
		}
		catch (RuntimeException | Error ex) {
			journal.close(false);
			throw ex;
		}
		// Beans use the filter before the application has started.
		journal.start();
		return journal.parts;
	}

	private static FollowSettings following(FilterSettings settings, JournalServer server) {
		Duration maxStaleness = Objects.requireNonNull(Objects.requireNonNull(settings.journal()).maxStaleness());
		Duration beat = Stream.of(maxStaleness, server.settings.settleTime())
			.filter((limit) -> !limit.isZero())
			.map((limit) -> limit.dividedBy(FollowSettings.USUAL_INTERVALS))
			.reduce(LONGEST_BEAT, BinaryOperator.minBy(Comparator.naturalOrder()));
		return new FollowSettings(beat, maxStaleness);
	}

	// A client's first calls are slow, and one time-out should not skip the checks.
	private void join() {
		for (int tries = 0; tries < 2; tries++) {
			try {
				recovery.step();
				if (reloader.mayCreate()) {
					createdBy = System.nanoTime() + 3 * server.settings.settleTime().toNanos();
				}
				return;
			}
			catch (RedisFailure ex) {
				ex.refuseIfMisconfigured("journal.store", calls.key("*"));
			}
		}
	}

	// A filter that this start creates is waited for, or its first keys would all count
	// as duplicates. All such filters settle side by side.
	@Override
	public void awaitOpen() {
		Freshness freshness = Objects.requireNonNull(parts.backend().freshness());
		while (System.nanoTime() - createdBy < 0 && freshness.unreadyReason() != null) {
			LockSupport.parkNanos(beat.toNanos() / 4);
		}
	}

	@Override
	public synchronized void start() {
		if (!heartbeats.isStarted()) {
			Stream.of(reads, heartbeats, recovery.job).forEach(Job::start);
			heartbeats.every(beat);
			recovery.job.every(beat);
			watcher = Watcher.start(server, calls.key("entries"), exchanges, threads);
		}
	}

	// Spring stops the connection factory next. Until then, writes still work.
	@Override
	public synchronized void finishStop(boolean save) {
		Stream.of(reads, heartbeats, recovery.job).forEach(Job::stop);
		if (watcher != null) {
			watcher.end();
			watcher = null;
		}
	}

	@Override
	public void close(boolean save) {
		finishStop(save);
		server.link.close();
	}

}
