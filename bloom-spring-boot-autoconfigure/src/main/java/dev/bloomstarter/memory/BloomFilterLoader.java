package dev.bloomstarter.memory;

import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.InvalidSnapshotException.Reason;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.format.SnapshotReader;
import dev.bloomstarter.internal.hash.Sizing;

/**
 * Loads snapshots. The header is checked against every limit given here before anything
 * is allocated.
 *
 * @see BloomFilters#loader()
 */
public final class BloomFilterLoader {

	private @Nullable HashAlgorithm hash;

	private long length = Long.MAX_VALUE;

	private long maxMemoryBytes = Long.MAX_VALUE;

	private Clock clock = Clock.systemUTC();

	BloomFilterLoader() {
	}

	/** Refuses a filter with another hash. */
	public BloomFilterLoader hash(HashAlgorithm hash) {
		this.hash = Objects.requireNonNull(hash, "hash");
		return this;
	}

	/**
	 * Tells how many bytes the stream has, so that a longer snapshot is refused at once.
	 */
	public BloomFilterLoader length(long bytes) {
		if (bytes < 0) {
			throw new InvalidSettingException("length", "is " + bytes, "Leave it out if the length is not known.");
		}
		this.length = bytes;
		return this;
	}

	/** Refuses a larger filter, and stops a scalable one from growing past this size. */
	public BloomFilterLoader maxMemoryBytes(long bytes) {
		this.maxMemoryBytes = BloomFilterBuilder.positive("maxMemoryBytes", bytes);
		return this;
	}

	/** Sets the clock by which a windowed filter forgets, and which dates snapshots. */
	public BloomFilterLoader clock(Clock clock) {
		this.clock = Objects.requireNonNull(clock, "clock");
		return this;
	}

	/** Loads a standard, scalable or windowed filter. */
	public BloomFilter load(InputStream in) throws IOException {
		return read(in, false);
	}

	/** Loads a counting filter. */
	public CountingBloomFilter loadCounting(InputStream in) throws IOException {
		return (CountingBloomFilter) read(in, true);
	}

	private BloomFilter read(InputStream in, boolean counting) throws IOException {
		SnapshotReader reader = new SnapshotReader(in);
		SnapshotHeader header = reader.header();
		checkKind(header.spec(), counting);
		if (header.totalBytes() > length) {
			throw SnapshotHeader.truncated("it has " + length + " of " + header.totalBytes() + " bytes");
		}
		Blueprint blueprint = new Blueprint(header.spec(),
				Blueprint.storedLayout(header.segments(), header.rows(), header.rowWords(), header.spec()), clock,
				Blueprint.withinHeap(maxMemoryBytes));
		long bytes = header.payloadBytes() - blueprint.kind().bookkeepingBytes(header.parts());
		checkShape(header, blueprint, bytes);
		if (bytes > blueprint.maxMemoryBytes()) {
			throw tooLarge(bytes, "the limit is " + blueprint.maxMemoryBytes() + " (max-memory or the heap's maximum)");
		}
		try {
			HashedFilter filter = blueprint.kind().create(blueprint);
			filter.readPayload(reader);
			reader.finish();
			return filter;
		}
		catch (OutOfMemoryError ex) {
			throw tooLarge(bytes, "the heap has no room for that");
		}
	}

	private static void checkShape(SnapshotHeader header, Blueprint blueprint, long bytes)
			throws InvalidSnapshotException {
		if (header.spec().rate() < Sizing.MIN_RATE) {
			throw SnapshotHeader.corrupt("its rate is lower than a filter's can be");
		}
		boolean grown = header.spec().type() == BloomFilterType.SCALABLE && header.parts() > 1;
		boolean fits = grown ? bytes > blueprint.initialBytes()
				: bytes == blueprint.initialBytes() && header.parts() == blueprint.kind().initialParts;
		if (!fits) {
			throw SnapshotHeader.corrupt("its length does not match its layout");
		}
	}

	private void checkKind(FilterSpec spec, boolean counting) throws InvalidSnapshotException {
		if ((spec.type() == BloomFilterType.COUNTING) != counting) {
			throw new InvalidSnapshotException(Reason.MISMATCH, "The snapshot has the wrong type: it holds a "
					+ FilterSpec.name(spec.type()) + " filter. Read it with " + (counting ? "load." : "loadCounting."));
		}
		if (hash != null && hash != spec.hash()) {
			throw new InvalidSnapshotException(Reason.MISMATCH,
					"The snapshot has the wrong hash: " + spec.hash() + " in place of " + hash);
		}
	}

	private static InvalidSnapshotException tooLarge(long bytes, String limit) {
		return new InvalidSnapshotException(Reason.TOO_LARGE,
				"The snapshot is too large: its filter needs " + bytes + " bytes, and " + limit);
	}

}
