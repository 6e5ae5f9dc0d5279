package dev.bloomstarter.internal.advice;

import java.util.List;
import java.util.concurrent.CompletableFuture;

import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.internal.tx.Work;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link BloomOnce} that runs inside the method's transaction, and ties the
 * call to it. From outside, one that was marked rollback-only looks like one that
 * committed.
 */
final class CommitObserver extends Advice {

	CommitObserver(Declaration declaration, KeyExpression key, NamedFilters filters) {
		super(declaration, key, filters);
	}

	@Override
	Call begin(@Nullable Object[] arguments, CallScope scope) {
		OnceCall call = scope.enclosing().find(OnceCall.class, (any) -> true);
		return (call != null) ? new ObserverCall(call, scope.beginWorkInAll()) : Call.NONE;
	}

	private static final class ObserverCall implements Call {

		private final OnceCall call;

		private final List<Work> work;

		private boolean refused;

		ObserverCall(OnceCall call, List<Work> work) {
			this.call = call;
			this.work = work;
		}

		@Override
		public CompletableFuture<?> emitted(Object value) {
			refused |= HttpResponses.isFailure(value);
			return DONE;
		}

		@Override
		public CompletableFuture<?> completed() {
			if (!refused) {
				call.workDone(work);
			}
			return DONE;
		}

	}

}
