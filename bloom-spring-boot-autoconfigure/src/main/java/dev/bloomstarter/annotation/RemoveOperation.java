package dev.bloomstarter.annotation;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.CountingBloomFilter;

/**
 * The advice of {@link BloomRemove}. In doubt it leaves a key: that costs a false
 * positive, while a wrong remove can cost another key.
 */
final class RemoveOperation extends Operation {

	private static final Log logger = LogFactory.getLog(RemoveOperation.class);

	private static final boolean TRANSACTIONS_PRESENT = ClassUtils.isPresent(
			"org.springframework.transaction.support.TransactionSynchronizationManager",
			RemoveOperation.class.getClassLoader());

	private static final List<Class<?>> REPORTING_TYPES = List.of(Boolean.class, Number.class, Optional.class,
			Collection.class);

	RemoveOperation(Declaration declaration, KeyExpression key, NamedFilters filters) {
		super(declaration, key, filters);
		declaration.checkOutcomeIsImmediate("Call remove yourself once the delete is committed.");
		key.checkType(true);
		if (!key.usesResult() && !declaration.returnsVoid() && REPORTING_TYPES.stream()
			.noneMatch((type) -> ClassUtils.isAssignable(type, declaration.returnType()))) {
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
		List<Object> given = key.usesResult() ? List.of() : key.keys(arguments, null);
		Object result = body.run();
		if (key.usesResult()) {
			if (deleted(result) > 0) {
				removeAfterCommit(key.keys(arguments, result));
			}
		}
		else if (declaration.returnsVoid()) {
			// A key that is given twice may have had one row.
			removeAfterCommit(given.stream().distinct().toList());
		}
		else if (deleted(result) == given.size() || (given.size() == 1 && deleted(result) > 0)) {
			removeAfterCommit(given);
		}
		return result;
	}

	private static long deleted(@Nullable Object returned) {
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
		CountingBloomFilter filter = (CountingBloomFilter) filter().filter();
		Runnable removal = () -> remove(filter, keys);
		if (TRANSACTIONS_PRESENT) {
			AfterCommit.run(removal);
		}
		else {
			removal.run();
		}
	}

	// The rows are gone for good, so the caller must not be told that the call failed.
	private void remove(CountingBloomFilter filter, List<Object> keys) {
		try {
			keys.forEach(filter::remove);
		}
		catch (RuntimeException ex) {
			logger.warn(declaration.label() + " left deleted keys in the filter: " + ex.getMessage());
		}
	}

}
