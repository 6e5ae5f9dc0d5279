package dev.bloomstarter.internal.load;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Interrupts;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.internal.tx.PendingAdds;
import dev.bloomstarter.internal.tx.Transaction;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Asks a {@link Loader} for loads: the registry's commands, and the rebuild schedule. */
public final class LoadCommands implements FilterPart {

	private static final Log logger = LogFactory.getLog(LoadCommands.class);

	// For a timer that fires early: instances know an occasion by the time of the next.
	private static final Duration SCHEDULE_MARGIN = Duration.ofMillis(100);

	private final Clock clock;

	private final @Nullable Schedule schedule;

	private final Job scheduled;

	private final StateMachine state;

	private final String label;

	private final Loader loader;

	private final LoadTarget target;

	private final PendingAdds pendingAdds;

	private final AtomicInteger suspensions = new AtomicInteger();

	public LoadCommands(FilterSettings settings, StateMachine state, Loader loader, PendingAdds pendingAdds,
			SharedThreads threads) {
		this.label = settings.label();
		this.clock = settings.clock();
		this.schedule = Objects.requireNonNull(settings.source()).rebuildSchedule();
		this.scheduled = new Job(threads, threads, this::rebuildOnSchedule);
		this.state = state;
		this.loader = loader;
		target = loader.target();
		this.pendingAdds = pendingAdds;
	}

	@Override
	public void start() {
		if (schedule != null) {
			scheduled.start();
			scheduled.at(schedule::next, clock);
		}
	}

	@Override
	public void stop() {
		scheduled.stop();
	}

	@SuppressWarnings("FutureReturnValueIgnored")
	private void rebuildOnSchedule() {
		try {
			Instant next = Objects.requireNonNull(schedule).next(clock.instant().plus(SCHEDULE_MARGIN));
			if (target.takesScheduledRebuild(next) && state.is(BloomFilterState.READY)) {
				loader.request(LoadTarget.Demand.SCHEDULED_REBUILD);
			}
		}
		catch (IllegalStateException ex) {
			logger.warn(label + " skips a scheduled rebuild: " + ex.getMessage());
		}
	}

	public CompletableFuture<Void> rebuild() {
		target.checkRebuild();
		return request(LoadTarget.Demand.REBUILD);
	}

	public void suspend() {
		oneAtATime(() -> {
			suspensions.incrementAndGet();
			target.suspend();
			loader.cancel();
			return true;
		});
	}

	// A scan that began inside the import's transaction would not see its rows.
	public CompletableFuture<Void> resume() {
		Transaction transaction = Transaction.onThisThread();
		if (transaction == null || !transaction.isActual()) {
			return oneAtATime(this::resumeNow);
		}
		checkSuspended();
		int suspension = suspensions.get();
		AtomicBoolean ended = new AtomicBoolean();
		LoadFuture<Void> outcome = new LoadFuture<>(label, () -> !ended.get() && transaction.needsThisThread());
		transaction.afterEnd(() -> {
			ended.set(true);
			outcome.follow(resumeAfter(suspension));
		});
		return outcome;
	}

	// A later suspension is another import's, which this resume must not end.
	private CompletableFuture<Void> resumeAfter(int suspension) {
		try {
			return oneAtATime(() -> (suspensions.get() == suspension) ? resumeNow()
					: CompletableFuture.failedFuture(new CancellationException(label + " was suspended again")));
		}
		catch (RuntimeException ex) {
			logger.error(label + " could not be resumed: " + Secrets.describe(ex));
			return CompletableFuture.failedFuture(ex);
		}
	}

	private CompletableFuture<Void> resumeNow() {
		checkSuspended();
		target.resume();
		return request(LoadTarget.Demand.REPAIR);
	}

	private CompletableFuture<Void> request(LoadTarget.Demand demand) {
		LoadFuture<Void> outcome = new LoadFuture<>(label, pendingAdds::holdUpLoadOnThisThread);
		outcome.follow(loader.request(demand));
		return outcome;
	}

	private void checkSuspended() {
		if (!target.isSuspended()) {
			throw new IllegalStateException(label + " cannot be resumed: it is not suspended.");
		}
	}

	private synchronized <T> T oneAtATime(Supplier<T> command) {
		return Interrupts.setAside(command);
	}

}
