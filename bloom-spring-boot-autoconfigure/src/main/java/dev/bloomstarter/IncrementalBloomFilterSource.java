package dev.bloomstarter;

import java.time.Instant;
import java.util.function.Consumer;

/**
 * A source that can also list its recent keys, which shortens the start after a crash.
 */
public interface IncrementalBloomFilterSource extends BloomFilterSource {

	/**
	 * As {@link #forEachKey}, for at least the keys that were created or changed at or
	 * after an instant.
	 */
	void forEachKeySince(Instant since, Consumer<Object> sink) throws Exception;

}
