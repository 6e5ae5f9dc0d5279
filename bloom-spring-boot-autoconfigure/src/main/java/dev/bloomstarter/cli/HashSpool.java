package dev.bloomstarter.cli;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashSink;

/**
 * Keeps the hashes of keys on disk until their number is known. So a list is read once,
 * even from a pipe, and no key is written anywhere.
 */
final class HashSpool implements Closeable {

	private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16);

	private final FileChannel file;

	private final boolean wide;

	/** Takes a directory on a disk, since the temporary directory may be in memory. */
	HashSpool(Path directory, HashAlgorithm hash) throws IOException {
		this.file = FileChannel.open(Files.createTempFile(directory, ".bloom-", ".tmp"), StandardOpenOption.READ,
				StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
		this.wide = hash.bits() > Long.SIZE;
	}

	void write(HashRun run) {
		for (int i = 0; i < run.size(); i++) {
			buffer.putLong(run.lower(i));
			if (wide) {
				buffer.putLong(run.upper(i));
			}
			if (!buffer.hasRemaining()) {
				flush();
			}
		}
	}

	private void flush() {
		try {
			for (buffer.flip(); buffer.hasRemaining();) {
				file.write(buffer);
			}
			buffer.clear();
		}
		catch (IOException ex) {
			throw new UncheckedIOException("The keys cannot be counted in a file beside the snapshot ("
					+ ex.getMessage() + "). Make room there, or give --expected-insertions.", ex);
		}
	}

	void replay(HashSink sink) throws IOException {
		flush();
		InputStream in = Channels.newInputStream(file.position(0));
		HashRun run = new HashRun(HashRun.LENGTH);
		for (int count; (count = in.readNBytes(buffer.array(), 0, buffer.capacity())) > 0;) {
			for (buffer.clear().limit(count); buffer.hasRemaining();) {
				if (run.add(buffer.getLong(), wide ? buffer.getLong() : 0)) {
					sink.accept(run);
					run.clear();
				}
			}
		}
		sink.accept(run);
	}

	@Override
	public void close() throws IOException {
		file.close();
	}

}
