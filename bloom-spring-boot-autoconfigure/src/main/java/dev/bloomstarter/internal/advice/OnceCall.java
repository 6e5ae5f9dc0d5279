package dev.bloomstarter.internal.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

import dev.bloomstarter.internal.tx.Transaction;
import dev.bloomstarter.internal.tx.Work;
import org.jspecify.annotations.Nullable;

/**
 * One call of a {@link BloomOnce} method. It has succeeded when it has returned and its
 * work is committed, which happen in either order: the method's own transaction ends
 * before the call does, a caller's after it. It holds its keys until then. A key is
 * recorded once Kafka has been told of its success too.
 */
final class OnceCall implements Call {

	private final OnceAdvice advice;

	private final NamedFilter named;

	private final CallScope scope;

	private final @Nullable Object[] arguments;

	private final @Nullable Object[] givenArguments;

	private final List<Event> events;

	// The first event for each key, by its identity. A call from within a call for the
	// same key has none.
	private final Map<Object, Event> claimed = new HashMap<>(2);

	private final CompletableFuture<Boolean> decided = new CompletableFuture<>();

	private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

	private final AtomicInteger recordedBelow = new AtomicInteger();

	private volatile @Nullable List<Work> work;

	private volatile @Nullable KafkaDelivery delivery;

	// Ends the watch for commits that cannot be seen, and says whether the work depends
	// on one.
	private volatile @Nullable BooleanSupplier hasUnseenCommit;

	OnceCall(OnceAdvice advice, @Nullable Object[] arguments, List<Event> events, CallScope scope) {
		this.advice = advice;
		named = advice.filter();
		this.scope = scope;
		this.arguments = arguments;
		givenArguments = arguments.clone();
		this.events = events;
		for (Event event : events) {
			Object identity = (event.key != null) ? named.seen().identify(event.key) : null;
			if (identity != null
					&& scope.enclosing().find(OnceCall.class, (outer) -> outer.isRunningFor(identity)) == null
					&& claimed.putIfAbsent(identity, event) != null) {
				event.verdict = Event.Verdict.REPEAT;
			}
		}
	}

	private boolean isRunningFor(Object identity) {
		return claimed.containsKey(identity) && isEnclosing();
	}

	@Override
	public boolean isEnclosing() {
		return !ended.isDone();
	}

	@Override
	public CompletableFuture<Boolean> admit() {
		Transaction transaction = scope.transaction();
		KeyClaims.Waiter waiter = waiter(transaction);
		List<Transaction> around = new ArrayList<>(Transaction.silentOnThisThread());
		boolean unseen = Transaction.isUnfollowedOnThisThread() || (advice.replies && around.isEmpty());
		around.add(transaction);
		// In one order, so that two batches never wait for each other.
		List<Object> identities = new ArrayList<>(claimed.keySet());
		identities.sort(Comparator.comparingInt(Object::hashCode));
		CompletableFuture<?> judged = DONE;
		for (Object identity : identities) {
			Event event = Objects.requireNonNull(claimed.get(identity));
			judged = judged.thenCompose((done) -> advice.claims.take(identity, this, waiter))
				.thenCompose((earlier) -> advice.claims.await(endOf(earlier), waiter)
					.thenCompose((done) -> earlier.stream().anyMatch((call) -> call.standsIn(around))
							? CompletableFuture.completedFuture(Event.Verdict.REPEAT) : advice.judge(event, scope)))
				.thenAccept((verdict) -> event.verdict = verdict);
		}
		return judged.thenApply((done) -> handOver(unseen)).whenComplete((runs, failure) -> decided.complete(true));
	}

	private KeyClaims.Waiter waiter(Transaction transaction) {
		// A transaction keeps its keys, so its later calls cannot wait for their release.
		Object owner = Objects.requireNonNullElse(transaction.owner(),
				(scope.isBlocking() || !Transaction.silentOnThisThread().isEmpty()) ? Thread.currentThread() : this);
		// A method must run on the thread of its transaction.
		boolean blocks = scope.isBlocking() || CallingThread.hasTransaction();
		return new KeyClaims.Waiter(owner, advice.label, blocks ? null : named.threads());
	}

	private static CompletableFuture<?> endOf(List<OnceCall> calls) {
		return calls.isEmpty() ? DONE
				: CompletableFuture.allOf(calls.stream().map((call) -> call.ended).toArray(CompletableFuture[]::new));
	}

	private boolean standsIn(List<Transaction> transactions) {
		List<Work> done = work;
		return done != null && delivery == null && done.stream().allMatch((each) -> each.standsInAny(transactions));
	}

	/**
	 * Prepares the arguments for the events that run, and returns whether the method
	 * does.
	 */
	private boolean handOver(boolean unseen) {
		int[] kept = kept();
		named.counts().repeatsSkipped().add((long) events.size() - kept.length);
		KafkaDelivery watched = advice.reachesKafka ? new KafkaDelivery(advice, arguments, kept, events.size()) : null;
		if (advice.batch != null) {
			advice.batch.keep(arguments, kept);
		}
		if (kept.length == 0 && !events.isEmpty()) {
			if (watched != null) {
				watched.skipped();
			}
			work = (events.stream().anyMatch((event) -> event.verdict == Event.Verdict.REPEAT_TO_RECORD) && !unseen)
					? scope.beginWorkInAll() : null;
			return false;
		}
		delivery = (watched != null && watched.isWatching()) ? watched : null;
		hasUnseenCommit = unseen ? () -> true
				: ((Libraries.JMS && scope.isBlocking()) ? JmsSessionWatch.begin() : null);
		return true;
	}

	private int[] kept() {
		return events.stream().filter(Event::runs).mapToInt((event) -> event.index).toArray();
	}

	@Override
	public @Nullable Object skipped() {
		return advice.skipped.get();
	}

	/** Hears from the {@link CommitObserver} that the method has done its work. */
	void workDone(List<Work> work) {
		this.work = work;
	}

	@Override
	public CompletableFuture<?> completed() {
		KafkaDelivery watched = delivery;
		if (watched != null && work != null && scope.isBlocking()) {
			watched.returned();
		}
		// After a cancel, the call may still be waiting for its keys.
		return decided.thenCompose((done) -> recordAndRelease()).whenComplete((done, failure) -> ended.complete(true));
	}

	@Override
	public CompletableFuture<?> failed(Throwable failure) {
		work = null;
		return completed();
	}

	@Override
	public Throwable rethrown(Throwable failure) {
		return (advice.batch != null) ? KafkaBatch.withWholeIndex(failure, kept()) : failure;
	}

	// Work that is done and then committed counts, whether or not the caller has stayed.
	@Override
	public CompletableFuture<?> cancelled() {
		return completed();
	}

	private CompletableFuture<?> recordAndRelease() {
		System.arraycopy(givenArguments, 0, arguments, 0, arguments.length);
		BooleanSupplier unseen = hasUnseenCommit;
		if (unseen != null && unseen.getAsBoolean()) {
			work = null;
			advice.reportUnseenCommit();
		}
		Function<Boolean, CompletableFuture<?>> action = (committed) -> (committed ? record(acceptedBelow()) : DONE)
			.whenComplete(
					(done, failure) -> claimed.keySet().forEach((identity) -> advice.claims.release(identity, this)));
		List<Work> done = work;
		return (done != null) ? Work.whenAllSettled(done, action) : action.apply(false);
	}

	// An acknowledgment may come late or never, so the keys are not held for it.
	private int acceptedBelow() {
		KafkaDelivery watched = delivery;
		return (watched == null) ? events.size() : watched.accepted(!scope.isBlocking(), (below) -> {
			var unused = record(below);
		});
	}

	private CompletableFuture<?> record(int below) {
		int from = Math.min(below, recordedBelow.getAndAccumulate(below, Math::max));
		List<Object> keys = new ArrayList<>(below - from);
		for (Event event : events.subList(from, below)) {
			if (event.verdict == Event.Verdict.NEW || event.verdict == Event.Verdict.REPEAT_TO_RECORD) {
				keys.add(Objects.requireNonNull(event.key));
			}
		}
		return keys.isEmpty() ? DONE : scope.run(named, () -> named.seen().add(keys));
	}

	// A future's work goes on after a cancel.
	@Override
	public boolean needsOutcome() {
		return advice.declaration.kind() == ResultKind.FUTURE;
	}

}
