package dev.bloomstarter.internal.source;

import java.time.Instant;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.IncrementalBloomFilterSource;

import org.springframework.util.function.SingletonSupplier;

/** Keys from one of the application's beans. */
public final class BeanSource implements KeySource {

	private final SingletonSupplier<BloomFilterSource> bean;

	private final String fingerprint;

	private volatile boolean open;

	public BeanSource(String name, Supplier<BloomFilterSource> bean) {
		this.fingerprint = KeySource.fingerprintOf("bean", name);
		this.bean = SingletonSupplier.of(bean);
	}

	@Override
	public void open() {
		bean.obtain();
		open = true;
	}

	@Override
	public String fingerprint() {
		return fingerprint;
	}

	@Override
	public String readAll(KeySink sink) throws Exception {
		bean.obtain().forEachKey(sink::accept);
		return fingerprint;
	}

	@Override
	public boolean canCatchUp() {
		return !open || bean.obtain() instanceof IncrementalBloomFilterSource;
	}

	@Override
	public void readSince(Instant since, KeySink sink) throws Exception {
		((IncrementalBloomFilterSource) bean.obtain()).forEachKeySince(since, sink::accept);
	}

}
