package dev.bloomstarter.internal.advice;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.annotation.BloomRemove;
import dev.bloomstarter.internal.tx.Work;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/**
 * The advice of {@link BloomRemove}. When unsure it leaves a key: that costs a false
 * positive, while a wrong remove can cost another key.
 */
final class RemoveAdvice extends Advice {

	private static final Log logger = LogFactory.getLog(RemoveAdvice.class);

	private static final List<Class<?>> REPORTING_TYPES = List.of(Boolean.class, Number.class, Optional.class,
			Collection.class);

	RemoveAdvice(Declaration declaration, KeyExpression key, NamedFilters filters) {
		super(declaration, key, filters);
		declaration.checkOutcomeIsSeen("Call remove yourself once the delete is committed.");
		key.checkType(true);
		if (!key.usesResult() && !declaration.returnsVoid() && declaration.kind() != ResultKind.MANY
				&& REPORTING_TYPES.stream()
					.noneMatch((type) -> ClassUtils.isAssignable(type, declaration.valueClass()))) {
			throw declaration.returnTypeRefusal("which does not tell whether anything was deleted",
					"Return a boolean, a count, an Optional or a collection, or take the key from #result.");
		}
	}

	@Override
	void check(NamedFilter named) {
		if (!(named.filter() instanceof CountingBloomFilter)) {
			throw declaration.refusal("names the filter '" + declaration.filter() + "', which cannot remove keys",
					"Set bloom.filters." + declaration.filter() + ".type to counting.");
		}
	}

	@Override
	Call begin(@Nullable Object[] arguments, CallScope scope) {
		return new RemoveCall(arguments, scope);
	}

	/** Returns the keys from the arguments that are gone if that many rows are. */
	private static List<Object> deletedOf(List<Object> given, long rows) {
		return (rows == given.size() || (given.size() == 1 && rows > 0)) ? given : List.of();
	}

	private static long rowsIn(Object returned) {
		Object result = ObjectUtils.unwrapOptional(returned);
		if (result instanceof Number count) {
			return count.longValue();
		}
		if (result instanceof Collection<?> rows) {
			return rows.size();
		}
		return EmptyValues.isEmpty(result) ? 0 : 1;
	}

	// The rows are gone for good, so the caller must not be told that the call failed.
	private void remove(List<Object> keys) {
		CountingBloomFilter filter = (CountingBloomFilter) filter().filter();
		try {
			keys.forEach(filter::remove);
		}
		catch (RuntimeException ex) {
			logger.warn(declaration.label() + " left deleted keys in the filter: " + ex.getMessage());
		}
	}

	private final class RemoveCall implements Call {

		private final boolean fromResult = key.usesResult();

		private final @Nullable Object[] arguments;

		private final CallScope scope;

		private final Work work;

		private final List<Object> keys;

		private long deleted;

		RemoveCall(@Nullable Object[] arguments, CallScope scope) {
			this.arguments = arguments;
			this.scope = scope;
			work = scope.beginWork();
			// Read first, since the method may change its arguments.
			keys = fromResult ? new ArrayList<>() : key.keys(arguments, null);
		}

		// One of many values is one row: a number may be its id.
		@Override
		public CompletableFuture<?> emitted(Object value) {
			// Kotlin's Unit is a value, and says nothing.
			long rows = declaration.returnsVoid() ? 0 : rowsIn(value);
			if (rows > 0) {
				deleted += (declaration.kind() == ResultKind.MANY) ? 1 : rows;
				if (fromResult) {
					keys.addAll(key.keys(arguments, value));
				}
			}
			return DONE;
		}

		@Override
		public CompletableFuture<?> completed() {
			List<Object> gone = fromResult ? keys : deletedOf(keys, deleted);
			// The transaction keeps the action, which must not keep the arguments.
			CallScope where = scope;
			RemoveAdvice advice = RemoveAdvice.this;
			return gone.isEmpty() ? DONE : work.whenSettled((result) -> (result == Work.Result.COMMITTED)
					? where.run(advice.filter(), () -> advice.remove(gone)) : DONE);
		}

	}

}
