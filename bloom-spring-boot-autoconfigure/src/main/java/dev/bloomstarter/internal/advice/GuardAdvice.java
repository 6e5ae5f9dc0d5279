package dev.bloomstarter.internal.advice;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.internal.bean.SharedReads;
import dev.bloomstarter.internal.bean.Trust;
import dev.bloomstarter.internal.bean.Trust.Proof;
import org.jspecify.annotations.Nullable;

/**
 * The advice of {@link BloomGuard}. It skips a call only on its filter's {@link Proof}.
 */
final class GuardAdvice extends Advice {

	private final Absence absence;

	private final @Nullable DerivedQuery query;

	private final NamedFilters filters;

	private final Guard guard;

	GuardAdvice(Declaration declaration, KeyExpression key, NamedFilters filters, Class<? extends Throwable> orThrow,
			@Nullable DerivedQuery query) {
		super(declaration, key, filters);
		key.checkIsKnownBeforeCall();
		key.checkType(false);
		declaration.checkOutcomeIsSeen("Call isCertainlyAbsent yourself.");
		absence = Absence.of(declaration, orThrow);
		guard = new Guard(declaration.label());
		this.query = query;
		this.filters = filters;
	}

	/** Returns whether a skipped call gives a {@code null} that callers do not expect. */
	boolean answersUndeclaredNull() {
		return absence.answersNull() && !declaration.mayDeliverNothing();
	}

	@Override
	void check(NamedFilter named) {
		String name = declaration.filter();
		if (query != null && query.ignoresCase() && named.configured() != null && !named.configured().ignoresCase()) {
			throw declaration.refusal(
					"is on a query that ignores letter case, which the filter '" + name + "' does not",
					"Set bloom.filters." + name + ".ignore-case to true.");
		}
		named.guards().add(guard);
		String path = (query != null) ? query.keyPath() : null;
		if (query != null && path != null && (named.configured() != null || !query.ignoresCase())) {
			guard.exemptIf(() -> filters.isKeyField(name, query.entity(), path));
		}
		named.trust().guarded();
	}

	@Override
	boolean runsOutsideTransaction() {
		return true;
	}

	// A blocking call is decided before it has steps, so that a miss allocates nothing.
	@Override
	@Nullable Object apply(@Nullable Object[] arguments, Body body) throws Throwable {
		if (declaration.kind() != ResultKind.IMMEDIATE) {
			return super.apply(arguments, body);
		}
		NamedFilter named = filter();
		Proof proof = proof(named, CallScope.BLOCKING);
		Object value = (proof != Proof.NONE) ? key.value(arguments, null) : null;
		if (value == null) {
			return body.run();
		}
		boolean absent = named.filter().isCertainlyAbsent(value);
		Decision decision = decide(named, proof, absent, absent && isBypassed(named, CallScope.BLOCKING));
		return (decision == Decision.SKIP) ? absence.answer(arguments)
				: BlockingDriver.run(new GuardCall(arguments, value, CallScope.BLOCKING, proof, decision), body);
	}

	@Override
	Call begin(@Nullable Object[] arguments, CallScope scope) {
		Proof proof = proof(filter(), scope);
		Object value = (proof != Proof.NONE) ? key.copyOfValue(arguments) : null;
		return (value != null) ? new GuardCall(arguments, value, scope, proof, null) : Call.NONE;
	}

	// No read can see the rows of the caller's own transaction.
	private static Proof proof(NamedFilter named, CallScope scope) {
		Proof proof = named.trust().proof();
		return ((proof == Proof.RECENT_COPY || proof == Proof.FRESH_READ) && scope.isInTransactionThatMayWrite())
				? Proof.NONE : proof;
	}

	/** Returns whether the caller may see rows whose keys the filter lacks. */
	private static boolean isBypassed(NamedFilter named, CallScope scope) {
		return AddAdvice.mayHaveLostKeys(named, scope) || named.bypassed().getAsBoolean();
	}

	private Decision decide(NamedFilter named, Proof proof, boolean absent, boolean bypassed) {
		guard.noteCall();
		if (!absent) {
			return Decision.RUN_PRESENT;
		}
		if (bypassed) {
			return Decision.RUN_UNCHECKED;
		}
		Trust trust = named.trust();
		if (guard.isOnProbation(trust) || trust.isAuditDue()) {
			named.counts().audited().increment();
			return Decision.RUN_AUDITED;
		}
		if (proof == Proof.FRESH_READ) {
			return Decision.NEEDS_READ;
		}
		named.counts().spared().increment();
		return Decision.SKIP;
	}

	private enum Decision {

		SKIP,

		/**
		 * The copy lacks the key, and only a fresh read could prove that the table does.
		 */
		NEEDS_READ,

		/** Finding nothing is a false positive, and finding a row ends probation. */
		RUN_PRESENT,

		/** Finding a row is a false negative. */
		RUN_AUDITED,

		RUN_UNCHECKED

	}

	private final class GuardCall implements Call {

		private final NamedFilter named = filter();

		private final @Nullable Object[] arguments;

		private final Object value;

		private final CallScope scope;

		private final Proof proof;

		// Which count it among the calls that miss, until it leaves.
		private final AtomicReference<@Nullable SharedReads> joined = new AtomicReference<>();

		private volatile boolean cancelled;

		// Not volatile, since the steps come one after another.
		private @Nullable Decision decision;

		private boolean answeredAtOnce;

		GuardCall(@Nullable Object[] arguments, Object value, CallScope scope, Proof proof,
				@Nullable Decision decision) {
			this.arguments = arguments;
			this.value = value;
			this.scope = scope;
			this.proof = proof;
			this.decision = decision;
		}

		@Override
		public CompletableFuture<Boolean> admit() {
			if (decision != null) {
				return decided(decision);
			}
			Boolean present = named.mightContainAtOnce(value);
			answeredAtOnce = present != null;
			// Asked now, on the caller's thread.
			boolean bypassed = !Boolean.TRUE.equals(present) && isBypassed(named, scope);
			if (present != null) {
				return decided(decide(named, proof, !present, bypassed));
			}
			return scope.call(named, () -> decide(named, proof, named.filter().isCertainlyAbsent(value), bypassed))
				.thenCompose(this::decided);
		}

		private CompletableFuture<Boolean> decided(Decision made) {
			decision = made;
			if (made != Decision.NEEDS_READ) {
				return (made == Decision.SKIP) ? SKIP : RUN;
			}
			SharedReads reads = named.trust().sharedReads();
			boolean waits = reads.join();
			joined.set(reads);
			if (cancelled) {
				leave();
			}
			return waits ? scope.call(named, () -> runs(!reads.confirmAbsent(value)))
					: CompletableFuture.completedFuture(runs(true));
		}

		private boolean runs(boolean runs) {
			(runs ? named.counts().passed() : named.counts().spared()).increment();
			return runs;
		}

		private void leave() {
			SharedReads reads = joined.getAndSet(null);
			if (reads != null) {
				reads.leave();
			}
		}

		@Override
		public @Nullable Object skipped() throws Throwable {
			return absence.answer(arguments);
		}

		// One of many values is a row, whatever it is.
		@Override
		public CompletableFuture<?> emitted(Object result) {
			return judge((declaration.kind() == ResultKind.MANY) ? Outcome.FOUND : absence.ofResult(result));
		}

		@Override
		public CompletableFuture<?> completed() {
			return (decision == Decision.RUN_UNCHECKED) ? DONE : judge(absence.ofResult(null));
		}

		@Override
		public CompletableFuture<?> failed(Throwable failure) {
			return judge(absence.ofFailure(failure));
		}

		@Override
		public CompletableFuture<?> cancelled() {
			cancelled = true;
			leave();
			return DONE;
		}

		// Only the first signal counts.
		private CompletableFuture<?> judge(Outcome outcome) {
			leave();
			Decision made = decision;
			decision = Decision.RUN_UNCHECKED;
			if (made == Decision.RUN_PRESENT && outcome == Outcome.NOT_FOUND) {
				return ifReallyPresent(named.counts().falsePositives()::increment);
			}
			if (made == Decision.RUN_PRESENT && outcome == Outcome.FOUND && guard.isOnProbation(named.trust())) {
				return ifReallyPresent(guard::pass);
			}
			if (made == Decision.RUN_AUDITED && outcome == Outcome.FOUND) {
				return scope.run(named, () -> {
					if (named.trust().reportFound(value, declaration.label())) {
						named.counts().falseNegatives().increment();
					}
				});
			}
			return DONE;
		}

		/** Runs an action if the filter's "maybe" came from its bits. */
		private CompletableFuture<?> ifReallyPresent(Runnable action) {
			// The filter's threads may all be waiting to add, and must not hold up a
			// read.
			if (answeredAtOnce) {
				action.run();
				return DONE;
			}
			// The filter may have become ready during the call, hence the second lookup.
			// Inside an old transaction it answers "maybe" for every key.
			return scope.run(named, () -> {
				if (named.isReady() && !AddAdvice.mayHaveLostKeys(named, scope)
						&& !named.filter().isCertainlyAbsent(value)) {
					action.run();
				}
			});
		}

	}

}
