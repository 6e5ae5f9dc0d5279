package dev.bloomstarter.internal.snapshot;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;

import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.memory.BloomFilterLoader;
import org.jspecify.annotations.Nullable;

/**
 * A windowed filter of a new size, which takes every add until it can replace the serving
 * one. Meanwhile its snapshot follows that one's, in the same file.
 *
 * @param since from when it has every add
 */
public record Successor(HashedBloomFilter filter, Instant since) {

	/** Reads what follows a snapshot. Without it, the resize only begins again. */
	static @Nullable Successor read(InputStream in, BloomFilterLoader loader, FilterSpec configured) {
		try {
			DataInputStream data = new DataInputStream(in);
			long since = data.readLong();
			if (data.readLong() != ~since) {
				return null;
			}
			in.mark(SnapshotHeader.BYTES);
			FilterSpec found = SnapshotHeader.read(in).spec();
			in.reset();
			return found.sizingDifferences("", configured, "").isEmpty()
					? new Successor((HashedBloomFilter) loader.load(in), Instant.ofEpochMilli(since)) : null;
		}
		catch (IOException ex) {
			return null;
		}
	}

	public void writeTo(OutputStream out) throws IOException {
		out.write(ByteBuffer.allocate(2 * Long.BYTES)
			.putLong(since.toEpochMilli())
			.putLong(~since.toEpochMilli())
			.array());
		filter.save(out);
	}

}
