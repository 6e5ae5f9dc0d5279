package dev.bloomstarter.internal.source;

import java.time.Duration;

/** A {@link KeySink} that says when its read will be given up. */
public interface ReadTimeout {

	/** Returns how long the source may go without giving a key. */
	Duration timeout();

}
