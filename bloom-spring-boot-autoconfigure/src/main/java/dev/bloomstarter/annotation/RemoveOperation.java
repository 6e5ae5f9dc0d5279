package dev.bloomstarter.annotation;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.CountingBloomFilter;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/**
 * The advice of {@link BloomRemove}. In doubt it leaves a key: that costs a false
 * positive, while a wrong remove can cost another key.
 */
final class RemoveOperation extends Operation {

	private static final Log logger = LogFactory.getLog(RemoveOperation.class);

	private static final List<Class<?>> REPORTING_TYPES = List.of(Boolean.class, Number.class, Optional.class,
			Collection.class);

	RemoveOperation(Declaration declaration, KeyExpression key, NamedFilters filters) {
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
	void check(BloomFilter filter) {
		if (!(filter instanceof CountingBloomFilter)) {
			throw declaration.refusal("names the filter '" + declaration.filter() + "', which cannot remove keys",
					"Set bloom.filters." + declaration.filter() + ".type to counting.");
		}
	}

	@Override
	@Nullable Object around(@Nullable Object[] arguments, Body body) throws Throwable {
		// Read first, since the method may change its arguments.
		List<Object> given = givenKeys(arguments);
		Object result = body.run();
		if (!key.usesResult()) {
			removeAfterCommit(deletedOf(given, deleted(result)));
		}
		else if (deleted(result) > 0) {
			removeAfterCommit(key.keys(arguments, result));
		}
		return result;
	}

	@Override
	AsyncAdvice begin(@Nullable Object[] arguments, CallScope scope) {
		return new AsyncRemove(this, arguments, scope);
	}

	List<Object> givenKeys(@Nullable Object[] arguments) {
		return key.usesResult() ? List.of() : key.keys(arguments, null);
	}

	/** Returns the keys from the arguments that are gone if that many rows are. */
	List<Object> deletedOf(List<Object> given, long rows) {
		if (declaration.returnsVoid()) {
			// A key that is given twice may have had one row.
			return given.stream().distinct().toList();
		}
		return (rows == given.size() || (given.size() == 1 && rows > 0)) ? given : List.of();
	}

	static long deleted(@Nullable Object returned) {
		Object result = ObjectUtils.unwrapOptional(returned);
		if (result instanceof Number count) {
			return count.longValue();
		}
		if (result instanceof Collection<?> rows) {
			return rows.size();
		}
		return EmptyValues.isEmpty(result) ? 0 : 1;
	}

	private void removeAfterCommit(List<Object> keys) {
		if (keys.isEmpty()) {
			return;
		}
		if (Libraries.TRANSACTIONS) {
			AfterCommit.run(() -> remove(keys));
		}
		else {
			remove(keys);
		}
	}

	// The rows are gone for good, so the caller must not be told that the call failed.
	void remove(List<Object> keys) {
		CountingBloomFilter filter = (CountingBloomFilter) filter().filter();
		try {
			keys.forEach(filter::remove);
		}
		catch (RuntimeException ex) {
			logger.warn(declaration.label() + " left deleted keys in the filter: " + ex.getMessage());
		}
	}

}
