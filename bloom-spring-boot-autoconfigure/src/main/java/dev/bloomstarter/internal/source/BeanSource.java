package dev.bloomstarter.internal.source;

import java.time.Instant;
import java.util.function.Supplier;

import org.springframework.util.function.SingletonSupplier;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.IncrementalBloomFilterSource;

/** Keys from one of the application's beans. */
public final class BeanSource implements KeySource {

	private final SingletonSupplier<BloomFilterSource> bean;

	public BeanSource(Supplier<BloomFilterSource> bean) {
		this.bean = SingletonSupplier.of(bean);
	}

	@Override
	public void open() {
		bean.obtain();
	}

	@Override
	public void readAll(KeySink sink) throws Exception {
		bean.obtain().forEachKey(sink::accept);
	}

	@Override
	public boolean canCatchUp() {
		return bean.obtain() instanceof IncrementalBloomFilterSource;
	}

	@Override
	public void readSince(Instant since, KeySink sink) throws Exception {
		((IncrementalBloomFilterSource) bean.obtain()).forEachKeySince(since, sink::accept);
	}

}
