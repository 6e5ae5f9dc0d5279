package dev.bloomstarter.internal.shard;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.hash.Sizing;
import dev.bloomstarter.internal.redis.Descriptions;
import dev.bloomstarter.internal.redis.RedisLink;

/**
 * How a filter is stored: its keys, its shards' headers and the place of each bit.
 * {@code docs/formats.md} has the table of offsets, which {@link ShardScript} relies on
 * too. Any change needs a new {@link #VERSION}.
 */
final class ShardFormat {

	static final int VERSION = 1;

	static final int HEADER_BYTES = 384;

	static final int STATE_OFFSET = 28;

	static final int BITS_SET_OFFSET = 88;

	static final int CHANGES_OFFSET = 96;

	private static final int DESCRIPTION_OFFSET = 128;

	private static final int FINGERPRINT_BYTES = 16;

	// With Redis's own bookkeeping, a string of this length fills 1 MiB exactly.
	private static final int MAX_SHARD_BYTES = (1 << 20) - 64;

	private static final byte[] MAGIC = RedisLink.ascii("BLMS");

	private final String keyStart;

	private final FilterSpec spec;

	private final Layout layout;

	private final int shardWords;

	private final String description;

	private final List<Shard> shards;

	ShardFormat(String keyPrefix, String name, FilterSpec spec) {
		keyStart = keyPrefix + ":{" + name + ":";

		layout = (spec.memoryBytes() == 0)
				? Sizing.forRate(spec.expectedInsertions(), spec.rate(), spec.hash(), Layout.MAX_WORDS)
				: Sizing.forWords(spec.expectedInsertions(), spec.memoryBytes() / Long.BYTES);
		this.spec = (spec.memoryBytes() == 0) ? spec : spec.withSizing(spec.expectedInsertions(),
				Sizing.promisedRate(layout, spec.expectedInsertions(), spec.hash()));
		shardWords = (MAX_SHARD_BYTES - HEADER_BYTES) / Long.BYTES / layout.segmentWords() * layout.segmentWords();
		description = describe(spec, layout);
		byte[] fingerprint = Arrays.copyOf(Descriptions.digest("SHA-256", description), FINGERPRINT_BYTES);
		shards = IntStream.rangeClosed(0, (layout.words() - 1) / shardWords)
			.mapToObj((index) -> new Shard(index, keyStart + index + "}",
					ByteBuffer.allocate(STATE_OFFSET).put(MAGIC).putInt(VERSION).put(fingerprint).putInt(index).array(),
					Math.min(shardWords, layout.words() - index * shardWords) * Long.BYTES))
			.toList();
	}

	/** Returns the spec with its rate, even where a size was given in its place. */
	FilterSpec spec() {
		return spec;
	}

	Layout layout() {
		return layout;
	}

	List<Shard> shards() {
		return shards;
	}

	/** Returns how many words each shard but the last has: whole segments. */
	int shardWords() {
		return shardWords;
	}

	String description() {
		return description;
	}

	String controlKey() {
		return keyStart + "control}";
	}

	String keyPattern() {
		return keyStart + "*";
	}

	/** Returns a header without the fields that the server fills in. */
	byte[] blankHeader(Shard shard) {
		return ByteBuffer.allocate(HEADER_BYTES)
			.put(shard.identity)
			.put(DESCRIPTION_OFFSET, RedisLink.ascii(description))
			.array();
	}

	/** Returns the offset of a word's first byte in its shard. */
	int byteOffset(int word) {
		return HEADER_BYTES + word % shardWords * Long.BYTES;
	}

	/**
	 * Words are little-endian, as in a snapshot, but Redis counts a byte's bits from the
	 * top.
	 */
	int bitOffset(int word, int bit) {
		return byteOffset(word) * Byte.SIZE + (bit ^ 7);
	}

	/** Says why the start of a stored value is not the header of this shard. */
	String mismatch(Shard shard, byte[] stored) {
		if (stored.length < MAGIC.length + Integer.BYTES
				|| !Arrays.equals(stored, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
			return shard.key + " holds something that is no shard of a Bloom filter";
		}
		int version = ByteBuffer.wrap(stored).getInt(MAGIC.length);
		if (version != VERSION) {
			return shard.key + " has format version " + version + ", and this release reads version " + VERSION;
		}
		String other = (stored.length < HEADER_BYTES) ? description
				: new String(stored, DESCRIPTION_OFFSET, HEADER_BYTES - DESCRIPTION_OFFSET, StandardCharsets.US_ASCII)
					.trim();
		return other.equals(description) ? shard.key + " has a header that is damaged or belongs to another shard"
				: differences(other);
	}

	/** Names the settings in which a stored description differs from this one. */
	String differences(String stored) {
		return Descriptions.differences(description, stored);
	}

	private static String describe(FilterSpec spec, Layout layout) {
		// Double.toString differs between JDK releases.
		String size = (spec.memoryBytes() != 0) ? "memory=" + spec.memoryBytes() : "false-positive-probability="
				+ new BigDecimal(spec.rate()).round(new MathContext(15)).stripTrailingZeros();
		return String.join(" ", Descriptions.ofIdentity(spec), "expected-insertions=" + spec.expectedInsertions(), size,
				"positions=" + SnapshotHeader.POSITION_SCHEME,
				"layout=" + layout.segments() + "x" + layout.rows() + "x" + layout.rowWords());
	}

	/** One shard's keys, and the bytes that its header must begin with. */
	static final class Shard {

		final int index;

		final String key;

		final byte[] identity;

		final int payloadBytes;

		/**
		 * The key that serves, that of its next build, and that of an upload: all in one
		 * slot.
		 */
		final byte[][] keys;

		private Shard(int index, String key, byte[] identity, int payloadBytes) {
			this.index = index;
			this.key = key;
			this.identity = identity;
			this.payloadBytes = payloadBytes;
			keys = new byte[][] { RedisLink.ascii(key), RedisLink.ascii(key + ":next"),
					RedisLink.ascii(key + ":upload") };
		}

	}

}
