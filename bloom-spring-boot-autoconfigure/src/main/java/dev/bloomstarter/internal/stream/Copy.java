package dev.bloomstarter.internal.stream;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Supplier;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import org.jspecify.annotations.Nullable;

/** This instance's copy of the filter, as the journal drives it. */
public interface Copy {

	/** Applies an entry; see {@link Changes#applyTo}. */
	void apply(Changes changes, long epochMillis, boolean @Nullable [] outcomes);

	/** Returns whether it has every key up to its position, its source's included. */
	boolean isWhole();

	long memoryBytes();

	SavedSnapshot writeTo(OutputStream out) throws IOException;

	/** Reads a snapshot. The copy is given up first if the heap has no room for both. */
	HashedBloomFilter read(Supplier<InputStream> snapshot, long bytes) throws IOException;

	/** Serves that filter from now on, or else carries on with the keys that it has. */
	void rejoin(@Nullable HashedBloomFilter loaded);

	/** Hears that it follows the journal again. */
	void rejoined();

	/** Hears that an instance has suspended or resumed the filter. */
	void hold(boolean suspended);

}
