package dev.bloomstarter.internal.bean;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;

import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.Verification;
import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.load.Scan;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.source.ReadBudget;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Compares a filter with its source, in the background and on request: the net under
 * hand-written queries and {@code trust-adds}.
 */
final class SelfCheck implements FilterPart {

	private static final Log logger = LogFactory.getLog(SelfCheck.class);

	private static final Duration LEAST_PAUSE = Duration.ofMinutes(1);

	private static final int PAUSE_IN_READ_TIMES = 100;

	// Summing the calls each second would be too much for a template's many filters.
	private static final Duration PAUSE_WHILE_UNUSED = Duration.ofSeconds(5);

	private final ManagedFilter filter;

	private final SourceSettings source;

	private final Loader loader;

	private final SharedThreads threads;

	private final Job job;

	private final ReentrantLock checking = new ReentrantLock();

	private final LongAdder contradictions = new LongAdder();

	private volatile @Nullable Scan scan;

	private volatile Instant due = Instant.MAX;

	private volatile long absentAnswers;

	private volatile @Nullable Instant lastVerified;

	SelfCheck(ManagedFilter filter, Loader loader, SharedThreads threads) {
		this.filter = filter;
		this.source = Objects.requireNonNull(filter.parts.settings().source());
		this.loader = loader;
		this.threads = threads;
		this.job = new Job(threads, threads.unqueued(), this::checkInBackground);
	}

	private Instant now() {
		return filter.parts.settings().clock().instant();
	}

	// A counting or windowed filter may be right to lack a row's key.
	private boolean keepsAllKeys() {
		BloomFilterType type = filter.parts.configured().type();
		return type == BloomFilterType.STANDARD || type == BloomFilterType.SCALABLE;
	}

	@Override
	public void start() {
		job.start();
		due = (source.verified() && keepsAllKeys()) ? now().plus(LEAST_PAUSE) : Instant.MAX;
	}

	@Override
	public synchronized void stop() {
		job.stop();
		due = Instant.MAX;
		Scan current = scan;
		if (current != null) {
			current.cancel();
		}
		endTurn(Duration.ZERO);
	}

	@Override
	public synchronized void tick() {
		if (now().isBefore(due) || !job.isIdle() || !job.isStarted()) {
			return;
		}
		if (filter.phase().reason() != null
				|| (filter.parts.settings().countCalls() && countAbsentAnswers() == absentAnswers)) {
			due = now().plus(PAUSE_WHILE_UNUSED);
			endTurn(Duration.ZERO);
		}
		else if (Objects.requireNonNull(source.keys().budget()).isTurnOf(this)) {
			job.runSoon();
		}
	}

	private long countAbsentAnswers() {
		return filter.bean.calls.totals().getOrDefault(BloomFilterStatus.Call.LOOKUP_ABSENT, 0L);
	}

	private void endTurn(Duration read) {
		ReadBudget budget = source.keys().budget();
		if (budget != null) {
			budget.endTurn(this, read);
		}
	}

	private void checkInBackground() {
		SourceComparison comparison = new SourceComparison(filter, loader.newScan(), threads);
		try {
			if (loader.target().takesSelfChecks(LEAST_PAUSE)) {
				run(comparison);
				loader.target().takesSelfChecks(pauseAfter(comparison));
			}
		}
		catch (RuntimeException ex) {
			logger.debug(filter.bean + " could not check itself: " + Secrets.describe(ex));
		}
		finally {
			due = job.isStarted() ? now().plus(pauseAfter(comparison)) : Instant.MAX;
			endTurn(comparison.readTime());
		}
	}

	private static Duration pauseAfter(SourceComparison comparison) {
		return Collections.max(List.of(LEAST_PAUSE, comparison.readTime().multipliedBy(PAUSE_IN_READ_TIMES)));
	}

	Verification verify() {
		if (!keepsAllKeys() || !job.isStarted()) {
			throw new IllegalStateException(filter.bean + " cannot be verified: " + (keepsAllKeys()
					? "its application is not running." : "a counting or windowed filter may be right to lack a key."));
		}
		return run(new SourceComparison(filter, loader.newScan(), threads));
	}

	private Verification run(SourceComparison comparison) {
		checking.lock();
		try {
			scan = comparison.scan;
			if (!job.isStarted()) {
				comparison.scan.cancel();
			}
			long answers = countAbsentAnswers();
			Verification found = comparison.run();
			absentAnswers = answers;
			lastVerified = now();
			if (found.contradictions() > 0) {
				contradictions.add(found.contradictions());
				filter.audit.contradict("the self-check");
				logger.error(filter.bean + " lacked " + found.contradictions() + " of its source's " + found.keys()
						+ " keys, and has added them. Find the writer that it does not hear of");
			}
			return found;
		}
		finally {
			scan = null;
			checking.unlock();
		}
	}

	@Nullable Instant lastVerified() {
		return lastVerified;
	}

	long contradictions() {
		return contradictions.sum();
	}

}
