package dev.bloomstarter.annotation;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.internal.hash.KeyHasher;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** A filter as {@link BloomOnce} uses it. In doubt, a key has not been seen. */
final class SeenKeys {

	private static final Log logger = LogFactory.getLog(SeenKeys.class);

	private static final long WARNING_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);

	private final String name;

	private final BloomFilter filter;

	private final UnaryOperator<Object> identity;

	private final Predicate<Object> present;

	private final AtomicLong unrecorded = new AtomicLong();

	private final AtomicLong nextWarning = new AtomicLong(System.nanoTime());

	private SeenKeys(String name, BloomFilter filter, UnaryOperator<Object> identity, Predicate<Object> present) {
		this.name = name;
		this.filter = filter;
		this.identity = identity;
		this.present = present;
	}

	// By the object, since the application's bean may be a configured filter by another
	// name.
	static SeenKeys of(String name, BloomFilter filter, BloomFilterRegistry registry) {
		for (String configured : registry.names()) {
			if (registry.get(configured).equals(filter)) {
				return new SeenKeys(name, filter, (key) -> registry.identify(configured, key),
						(key) -> registry.isProbablyPresent(configured, key));
			}
		}
		return new SeenKeys(name, filter, SeenKeys::text, filter::mightContain);
	}

	// The check refuses what is no key, such as a decimal too long to spell out.
	private static Object text(Object key) {
		KeyHasher.check(key);
		if (key instanceof byte[] bytes) {
			return ByteBuffer.wrap(bytes);
		}
		String text = (key instanceof BigDecimal decimal) ? decimal.stripTrailingZeros().toPlainString()
				: key.toString();
		return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
	}

	/** Returns a value that is equal for one key of one filter, however it is written. */
	Object identify(Object key) {
		return new FilterKey(filter, identity.apply(key));
	}

	boolean contains(Object key) {
		return present.test(key);
	}

	// The work is committed, so the caller must not be told that the call failed.
	void add(Object key) {
		try {
			filter.add(key);
		}
		catch (BloomFilterUnavailableException ex) {
			if (!ex.keysRecorded()) {
				warn(String.valueOf(ex.getMessage()));
			}
		}
		catch (RuntimeException ex) {
			// Its message may quote the key.
			warn(ex.getClass().getName());
		}
	}

	private void warn(String cause) {
		long total = unrecorded.incrementAndGet();
		long now = System.nanoTime();
		long due = nextWarning.get();
		if (now - due >= 0 && nextWarning.compareAndSet(due, now + WARNING_INTERVAL_NANOS)) {
			logger.warn("@BloomOnce could not record a handled key in the filter '" + name
					+ "', so a repeat of it may run again (" + total
					+ " since start-up; logged once a minute at most): " + cause);
		}
	}

	private record FilterKey(BloomFilter filter, Object key) {
	}

}
