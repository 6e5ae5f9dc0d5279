package dev.bloomstarter.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.function.Function;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.memory.BloomFilterLoader;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.store.SnapshotSlot;
import dev.bloomstarter.store.SnapshotStore;
import dev.bloomstarter.store.StoredSnapshot;

import org.springframework.core.io.DefaultResourceLoader;

/** Reads the snapshots that commands are given, and names them in failures. */
final class SnapshotFiles {

	static final SnapshotStore STORE = SnapshotStore.standard(new DefaultResourceLoader());

	private SnapshotFiles() {
	}

	/** Loads a file or URL whole, which verifies its checksums. */
	static Loaded load(String location) throws IOException {
		SnapshotSlot slot = locate(location, STORE::slot);
		try (StoredSnapshot stored = slot.read().orElseThrow(() -> new IOException("it does not exist"))) {
			byte[] start = stored.content().readNBytes(SnapshotHeader.BYTES);
			SnapshotHeader header = SnapshotHeader.parse(start);
			InputStream in = new SequenceInputStream(new ByteArrayInputStream(start), stored.content());
			BloomFilterLoader loader = BloomFilters.loader();
			stored.length().ifPresent(loader::length);
			return new Loaded(header,
					(header.spec().type() == BloomFilterType.COUNTING) ? loader.loadCounting(in) : loader.load(in));
		}
		catch (IOException ex) {
			boolean tooLarge = ex instanceof InvalidSnapshotException invalid
					&& invalid.reason() == InvalidSnapshotException.Reason.TOO_LARGE;
			throw failure(location, Secrets.describe(ex) + (tooLarge ? ". Raise the heap with java -Xmx" : ""));
		}
	}

	static <T> T locate(String location, Function<String, T> locator) throws IOException {
		try {
			return locator.apply(location);
		}
		catch (IllegalArgumentException ex) {
			throw failure(location, "it is no path and no http or https URL");
		}
	}

	static IOException failure(String location, String problem) {
		return new IOException(Secrets.mask(location) + ": " + problem);
	}

	record Loaded(SnapshotHeader header, BloomFilter filter) {
	}

}
