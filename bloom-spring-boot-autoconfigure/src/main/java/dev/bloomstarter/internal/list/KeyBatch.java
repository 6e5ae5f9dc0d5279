package dev.bloomstarter.internal.list;

import java.util.ArrayList;
import java.util.List;

import dev.bloomstarter.internal.feed.KeySink;

/** Hands keys to a sink many at a time. */
final class KeyBatch implements ListSink {

	private static final int SIZE = 256;

	private final List<String> keys = new ArrayList<>(SIZE);

	private final KeySink sink;

	KeyBatch(KeySink sink) {
		this.sink = sink;
	}

	@Override
	public void add(String key) {
		keys.add(key);
		if (keys.size() == SIZE) {
			flush();
		}
	}

	@Override
	public void skipEmptyCell() {
		sink.skipNull();
	}

	void flush() {
		sink.acceptAll(keys);
		keys.clear();
	}

}
