package dev.bloomstarter.internal.source;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.IncrementalBloomFilterSource;
import dev.bloomstarter.TemplateBloomFilterSource;
import dev.bloomstarter.internal.feed.KeySink;

import org.springframework.util.function.SingletonSupplier;

/** Keys from one of the application's beans. */
public final class BeanSource implements KeySource {

	private final SingletonSupplier<Object> bean;

	private final String fingerprint;

	private final Clock clock;

	private final Duration overlap;

	private volatile boolean open;

	/** Takes how far its cursors lie in the past, beside the bean. */
	public BeanSource(String name, Supplier<Object> bean, Clock clock, Duration overlap) {
		this.overlap = overlap;
		this.clock = clock;
		fingerprint = KeySource.fingerprintOf("bean", name);
		this.bean = SingletonSupplier.of(bean);
	}

	@Override
	public KeySource forId(String id) {
		return new BeanSource(fingerprint + id, () -> (bean.obtain() instanceof TemplateBloomFilterSource byId)
				? (BloomFilterSource) (sink) -> byId.forEachKey(id, sink) : bean.obtain(), clock, overlap);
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
		if (!(bean.obtain() instanceof BloomFilterSource source)) {
			throw new SourceException(
					"it is a TemplateBloomFilterSource, which needs an id. Set template to true, or declare a BloomFilterSource");
		}
		source.forEachKey(sink::accept);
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

	@Override
	public String position(KeySink discard) {
		return cursor().toText();
	}

	private Cursor cursor() {
		return new Cursor(clock.instant().minus(overlap));
	}

	@Override
	public Result read(String from, KeySink sink) throws Exception {
		Cursor since = Cursor.parse(from);
		Cursor next = cursor();
		if (since == null || next.isBehind(since)) {
			return new PositionLost();
		}
		readSince((Instant) since.value(), sink);
		return new CaughtUp(next.toText());
	}

}
