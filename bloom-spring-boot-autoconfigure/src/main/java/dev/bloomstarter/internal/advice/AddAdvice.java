package dev.bloomstarter.internal.advice;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.annotation.BloomAdd;
import dev.bloomstarter.internal.tx.PendingAdds;
import dev.bloomstarter.internal.tx.Transaction;
import dev.bloomstarter.internal.tx.Work;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The advice of {@link BloomAdd}. A filter sees a thread's transaction by itself. It is
 * told here of a reactive one, and of an asynchronous call that has none.
 */
final class AddAdvice extends Advice {

	private static final Log logger = LogFactory.getLog(AddAdvice.class);

	private final AtomicBoolean warned = new AtomicBoolean();

	AddAdvice(Declaration declaration, KeyExpression key, NamedFilters filters) {
		super(declaration, key, filters);
		if (key.usesResult()) {
			declaration.checkOutcomeIsSeen("Take the key from an argument, or call add yourself.");
		}
		key.checkType(true);
	}

	/** Returns whether a rebuild may have lost keys of rows that only a caller sees. */
	static boolean mayHaveLostKeys(NamedFilter named, CallScope scope) {
		PendingAdds pending = named.pendingAdds();
		return pending != null && pending.keepsKeys() && (pending.areOld(scope.transaction())
				|| scope.enclosing().find(AddCall.class, (call) -> pending.areOld(call.writer)) != null);
	}

	// A thread's transaction may be over by the subscription.
	@Override
	@Nullable Object apply(@Nullable Object[] arguments, Body body) throws Throwable {
		boolean atTheCall = declaration.kind().isPublisher() && !key.usesResult() && Transaction.isActiveOnThisThread();
		return atTheCall ? BlockingDriver.run(begin(arguments, CallScope.BLOCKING), body)
				: super.apply(arguments, body);
	}

	@Override
	Call begin(@Nullable Object[] arguments, CallScope scope) {
		return new AddCall(arguments, scope);
	}

	private void warnOfUnseenRows() {
		if (!warned.getAndSet(true)) {
			logger.warn(declaration.label() + " was cancelled and not rolled back, so the filter '"
					+ declaration.filter() + "' lacks the keys of any rows that it had written but not yet emitted. "
					+ "Rebuild the filter. Take the key from an argument, or let a cancel roll back the transaction. This is logged once.");
		}
	}

	private final class AddCall implements Call {

		private final NamedFilter named = filter();

		private final boolean fromResult = key.usesResult();

		private final @Nullable Object[] arguments;

		private final CallScope scope;

		private final List<Object> given;

		// What commits the rows, if the filter must be told: a transaction, or this call.
		private final Transaction writer;

		private volatile boolean hasValue;

		private volatile List<Object> known;

		AddCall(@Nullable Object[] arguments, CallScope scope) {
			this.arguments = arguments;
			this.scope = scope;
			given = fromResult ? List.of() : key.keys(arguments, null);
			known = given;
			if (scope.isBlocking() || named.pendingAdds() == null) {
				writer = Transaction.NONE;
			}
			else if (scope.transaction().isReactive()) {
				writer = scope.transaction();
			}
			else {
				// A result's row is written already, and a Flux of results may never end.
				writer = fromResult ? Transaction.NONE : Transaction.ofCall();
			}
		}

		@Override
		public CompletableFuture<Boolean> admit() {
			CompletableFuture<?> added = add(given);
			return (added.isDone() && !added.isCompletedExceptionally()) ? RUN : added.thenApply((done) -> true);
		}

		@Override
		public CompletableFuture<?> emitted(Object value) {
			boolean first = !hasValue;
			hasValue = true;
			return fromResult ? add(key.keys(arguments, value)) : first ? addChanged() : DONE;
		}

		// The method may have given its argument a generated id.
		private CompletableFuture<?> addChanged() {
			if (fromResult || !key.mayChange()) {
				return DONE;
			}
			List<Object> now;
			try {
				now = key.keys(arguments, null);
			}
			// It has cleared what the key came from, or that is bound to another thread.
			catch (RuntimeException ex) {
				return DONE;
			}
			Set<Object> before = known.stream().map(AddCall::comparable).collect(Collectors.toSet());
			known = now;
			return add(now.stream().filter((each) -> !before.contains(comparable(each))).toList());
		}

		private static Object comparable(Object key) {
			return (key instanceof byte[] bytes) ? ByteBuffer.wrap(bytes) : key;
		}

		// Even in memory, an add waits while writes are paused or a rebuild swaps.
		private CompletableFuture<?> add(List<Object> keys) {
			return keys.isEmpty() ? DONE : scope.run(named, () -> addNow(keys));
		}

		private void addNow(List<Object> keys) {
			if (writer.isOpen()) {
				named.notePending(writer, keys);
			}
			try {
				if (keys.size() == 1) {
					named.filter().add(keys.get(0));
				}
				else {
					named.filter().addEach(keys);
				}
			}
			catch (BloomFilterUnavailableException ex) {
				if (!ex.keysRecorded()) {
					throw ex;
				}
			}
		}

		@Override
		public boolean isEnclosing() {
			return writer.isOpen() && !writer.isReactive();
		}

		@Override
		public CompletableFuture<?> completed() {
			CompletableFuture<?> added = (hasValue && declaration.kind() != ResultKind.MANY) ? DONE : addChanged();
			return isEnclosing() ? added.exceptionally((failure) -> null)
				.thenCompose((done) -> writer.end(false))
				.thenCompose((ended) -> added) : added;
		}

		// Rows may have been written all the same.
		@Override
		public CompletableFuture<?> failed(Throwable failure) {
			return completed();
		}

		@Override
		public CompletableFuture<?> cancelled() {
			if (!fromResult || (hasValue && declaration.kind() == ResultKind.ONE)) {
				return completed();
			}
			return scope.beginWork()
				.whenSettled((result) -> (result != Work.Result.UNDONE)
						? scope.run(named, AddAdvice.this::warnOfUnseenRows) : DONE);
		}

		// A client that hangs up cancels, and only a transaction takes the row back then.
		@Override
		public boolean needsOutcome() {
			return (fromResult || (key.mayChange() && given.isEmpty())) && !scope.transaction().isReactive();
		}

	}

}
