package dev.bloomstarter.annotation;

import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilterUnavailableException;

/** The advice of {@link BloomAdd}. */
final class AddOperation extends Operation {

	AddOperation(Declaration declaration, KeyExpression key, NamedFilters filters) {
		super(declaration, key, filters);
		if (key.usesResult()) {
			declaration.checkOutcomeIsImmediate("Take the key from an argument, or call add yourself.");
		}
		key.checkType(true);
	}

	@Override
	@Nullable Object around(@Nullable Object[] arguments, Body body) throws Throwable {
		if (!key.usesResult()) {
			add(key.keys(arguments, null));
			return body.run();
		}
		Object result = body.run();
		add(key.keys(arguments, result));
		return result;
	}

	private void add(List<Object> keys) {
		try {
			if (keys.size() == 1) {
				filter().filter().add(keys.get(0));
			}
			else if (!keys.isEmpty()) {
				filter().filter().addEach(keys);
			}
		}
		catch (BloomFilterUnavailableException ex) {
			if (!ex.keysRecorded()) {
				throw ex;
			}
		}
	}

}
