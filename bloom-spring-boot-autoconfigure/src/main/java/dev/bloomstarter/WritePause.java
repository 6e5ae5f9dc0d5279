package dev.bloomstarter;

/**
 * A pause of a filter's writers.
 *
 * @see BloomFilter#pauseWrites()
 */
public interface WritePause extends AutoCloseable {

	/** Ends the pause. Any thread may call this, any number of times. */
	@Override
	void close();

}
