package dev.bloomstarter.internal.load;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

import dev.bloomstarter.internal.support.Interrupts;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.tx.PendingAdds;
import dev.bloomstarter.internal.tx.Transaction;
import org.apache.commons.logging.LogFactory;

/** The registry's {@code rebuild}, {@code suspend} and {@code resume} for one filter. */
public final class LoadCommands {

	private final String label;

	private final Loader loader;

	private final LoadTarget target;

	private final PendingAdds pendingAdds;

	private final AtomicInteger suspensions = new AtomicInteger();

	public LoadCommands(String label, Loader loader, PendingAdds pendingAdds) {
		this.label = label;
		this.loader = loader;
		target = loader.target();
		this.pendingAdds = pendingAdds;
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
			LogFactory.getLog(LoadCommands.class).error(label + " could not be resumed: " + Secrets.describe(ex));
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
