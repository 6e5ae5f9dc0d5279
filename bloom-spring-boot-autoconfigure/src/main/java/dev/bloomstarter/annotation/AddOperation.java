package dev.bloomstarter.annotation;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

import dev.bloomstarter.BloomFilterUnavailableException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The advice of {@link BloomAdd}. */
final class AddOperation extends Operation {

	private static final Log logger = LogFactory.getLog(AddOperation.class);

	private final AtomicBoolean warned = new AtomicBoolean();

	AddOperation(Declaration declaration, KeyExpression key, NamedFilters filters) {
		super(declaration, key, filters);
		if (key.usesResult()) {
			declaration.checkOutcomeIsSeen("Take the key from an argument, or call add yourself.");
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

	// A thread's transaction may be over by the subscription.
	@Override
	@Nullable Object apply(@Nullable Object[] arguments, Body body) throws Throwable {
		boolean atTheCall = !key.usesResult() && declaration.kind() != ResultKind.FUTURE
				&& ThreadCommit.isOnThisThread();
		return atTheCall ? around(arguments, body) : super.apply(arguments, body);
	}

	@Override
	AsyncAdvice begin(@Nullable Object[] arguments, CallScope scope) {
		return new AsyncAdd(this, arguments, scope);
	}

	void warnOfUnseenRows() {
		if (!warned.getAndSet(true)) {
			logger.warn(declaration.label() + " was cancelled and not rolled back, so the filter '"
					+ declaration.filter() + "' lacks the keys of any rows that it had written but not yet emitted. "
					+ "Rebuild the filter. Take the key from an argument, or let a cancel roll back a transaction. This is logged once.");
		}
	}

	void add(List<Object> keys) {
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
