package dev.bloomstarter.internal.advice;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.internal.bean.ConfiguredFilter;
import dev.bloomstarter.internal.bean.EventTrust;
import dev.bloomstarter.internal.hash.KeyHasher;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** A filter as {@link BloomOnce} uses it. When unsure, a key has not been seen. */
final class SeenKeys {

	private static final Log logger = LogFactory.getLog(SeenKeys.class);

	private static final long WARNING_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);

	private final String name;

	private final BloomFilter filter;

	private final @Nullable ConfiguredFilter configured;

	private final EventTrust trust;

	private final AtomicLong unrecorded = new AtomicLong();

	private final AtomicLong nextWarning = new AtomicLong(System.nanoTime());

	SeenKeys(String name, BloomFilter filter, @Nullable ConfiguredFilter configured) {
		this.name = name;
		this.filter = filter;
		this.configured = configured;
		trust = (configured != null) ? configured.useForEvents() : EventTrust.ofOwn(filter);
	}

	private static Object hash(Object key, KeyHasher hasher) {
		return new KeyHash(hasher.hashAny(key), hasher.upperHalf());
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
		return new FilterKey(filter, (configured != null) ? hash(key, configured.hasher()) : text(key));
	}

	/** Returns the filter's answer, or {@code null} if it is not ready. */
	@Nullable Boolean mightContain(Object key) {
		return (configured != null) ? configured.mightContainIfReady(key) : Boolean.valueOf(filter.mightContain(key));
	}

	boolean isTooFull() {
		boolean tooFull = trust.isTooFull();
		if (tooFull && configured == null) {
			degrade("It errs too often for @BloomOnce, so repeats run unless confirm stops them. Build it for more keys, at a rate such as 1e-9.");
		}
		return tooFull;
	}

	// Only a configured filter has a health, which logs its findings.
	void degrade(String problem) {
		if (trust.degrade(problem) && configured == null) {
			logger.warn("Bloom filter '" + name + "': " + problem);
		}
	}

	// The work is committed, so the caller must not be told that the call failed.
	void add(List<Object> keys) {
		try {
			if (keys.size() == 1) {
				filter.add(keys.get(0));
			}
			else {
				filter.addAll(keys);
			}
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

	private record KeyHash(long lower, long upper) {
	}

	private record FilterKey(BloomFilter filter, Object key) {
	}

}
