package dev.bloomstarter.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalLong;

/**
 * A snapshot, opened for reading.
 *
 * @param content the bytes
 * @param length how many there are, if that is known
 */
public record StoredSnapshot(InputStream content, OptionalLong length) implements Closeable {

	@Override
	public void close() throws IOException {
		content.close();
	}

}
