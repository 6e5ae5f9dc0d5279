package dev.bloomstarter.internal.bean;

import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

import dev.bloomstarter.Verification;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.feed.SourceRead;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.load.Scan;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

/**
 * One self-check. A key that the filter lacks is only a suspect: its add or the next read
 * may be under way, or its row may be deleted before any read sees it. So it is a
 * contradiction only if a second pass, after both have had their time, still finds the
 * row and not the key.
 */
final class SourceComparison {

	// Past these, the second pass adds whatever is missing.
	private static final int MAX_SUSPECTS = 10_000;

	private static final int MAX_RUN_LENGTH = 4096;

	final Scan scan;

	private final ManagedFilter filter;

	private final Backend backend;

	private final SourceSettings source;

	private final SharedThreads threads;

	private final KeyHasher hasher;

	private final Set<Hash> suspects = new HashSet<>();

	private boolean hasMoreSuspects;

	private long confirmed;

	private long others;

	private volatile Duration readTime = Duration.ZERO;

	SourceComparison(ManagedFilter filter, Scan scan, SharedThreads threads) {
		this.filter = filter;
		this.scan = scan;
		this.threads = threads;
		backend = filter.parts.backend();
		source = Objects.requireNonNull(filter.parts.settings().source());
		hasher = filter.parts.rules().hasher();
	}

	/** Returns for how long it has read the source. */
	Duration readTime() {
		return readTime;
	}

	Verification run() {
		checkReady(filter.phase().reason());
		long keys = findMissing(this::suspect);
		if (!suspects.isEmpty()) {
			awaitRead();
			suspects.removeIf((key) -> lookUp(HashRun.of(key.lower(), key.upper()))[0]);
		}
		if (!suspects.isEmpty() || hasMoreSuspects) {
			long start = System.nanoTime();
			scan.await(() -> System.nanoTime() - start >= TimeUnit.NANOSECONDS.convert(source.grace()));
			awaitRead();
			findMissing(this::convict);
		}
		return new Counts(keys, (confirmed > 0) ? confirmed + others : 0);
	}

	private void suspect(Hash key) {
		if (suspects.size() < MAX_SUSPECTS) {
			suspects.add(key);
		}
		else {
			hasMoreSuspects = true;
		}
	}

	private void convict(Hash key) {
		boolean suspected = suspects.contains(key);
		if ((suspected || hasMoreSuspects) && backend.add(key.lower(), key.upper()).isNew()) {
			confirmed += suspected ? 1 : 0;
			others += suspected ? 0 : 1;
		}
	}

	private void awaitRead() {
		Freshness freshness = backend.freshness();
		long start = System.nanoTime();
		scan.await(() -> {
			checkReady(filter.phase().reason());
			return freshness == null || freshness.stamp() - start > 0 || freshness.awaitRead();
		});
	}

	/** Reads all keys in its turn among the loads, and returns their number. */
	private long findMissing(Consumer<Hash> missing) {
		FutureTask<Long> pass = new FutureTask<>(() -> {
			Lookups lookups = new Lookups(missing);
			SourceRead read = new SourceRead(hasher, lookups);
			long start = System.nanoTime();
			try {
				scan.run(source.keys()::readAll, read);
			}
			finally {
				readTime = readTime.plusNanos(System.nanoTime() - start);
			}
			lookups.flush();
			return read.keys();
		});
		source.keys().queue(threads).execute(pass);
		scan.await(pass::isDone);
		try {
			return pass.get();
		}
		catch (ExecutionException | InterruptedException ex) {
			throw new IllegalStateException(filter.bean + " cannot be verified: "
					+ Secrets.describe(Objects.requireNonNullElse(ex.getCause(), ex)));
		}
	}

	private boolean[] lookUp(HashRun keys) {
		boolean[] found = new boolean[keys.size()];
		checkReady(backend.lookUpInCopy(keys, found, 0));
		checkReady(
				hasher.equals(filter.parts.rules().hasher()) ? null : "it has been rebuilt to compare keys otherwise");
		return found;
	}

	private void checkReady(@Nullable String unreadyReason) {
		if (unreadyReason != null) {
			throw filter.parts.settings().unready(unreadyReason, false);
		}
	}

	/** Looks keys up a run at a time, which for Redis is one round trip. */
	private final class Lookups implements HashSink {

		private final HashRun run = new HashRun(Math.min(backend.runLength(), MAX_RUN_LENGTH));

		private final Consumer<Hash> missing;

		Lookups(Consumer<Hash> missing) {
			this.missing = missing;
		}

		@Override
		public synchronized void accept(long lower, long upper) {
			if (run.add(lower, upper)) {
				flush();
			}
		}

		synchronized void flush() {
			boolean[] found = (run.size() > 0) ? lookUp(run) : new boolean[0];
			for (int i = 0; i < found.length; i++) {
				if (!found[i]) {
					missing.accept(new Hash(run.lower(i), run.upper(i)));
				}
			}
			run.clear();
		}

	}

	private record Hash(long lower, long upper) {
	}

	private record Counts(long keys, long contradictions) implements Verification {
	}

}
