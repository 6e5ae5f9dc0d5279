package dev.bloomstarter.internal.redis;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.hash.Sizing;

/**
 * How a filter is stored: its keys, its shards' headers and the place of each bit.
 * {@code docs/redis-protocol.md} has the table of offsets, which {@link Script} relies on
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

	private static final byte[] MAGIC = ascii("BLMS");

	private static final List<Fold> LATER_FOLDS = List.of(Fold.ACCENTS, Fold.TRAILING_SPACES);

	private final String keyStart;

	private final FilterSpec spec;

	private final Layout layout;

	private final int shardWords;

	private final String description;

	private final List<Shard> shards;

	ShardFormat(String keyPrefix, String name, FilterSpec spec) {
		this.keyStart = keyPrefix + ":{" + name + ":";

		this.layout = (spec.memoryBytes() == 0)
				? Sizing.forRate(spec.expectedInsertions(), spec.rate(), spec.hash(), Layout.MAX_WORDS)
				: Sizing.forWords(spec.expectedInsertions(), spec.memoryBytes() / Long.BYTES);
		this.spec = (spec.memoryBytes() == 0) ? spec : spec.withSizing(spec.expectedInsertions(),
				Sizing.promisedRate(layout, spec.expectedInsertions(), spec.hash()));
		this.shardWords = (MAX_SHARD_BYTES - HEADER_BYTES) / Long.BYTES / layout.segmentWords() * layout.segmentWords();
		this.description = describe(spec, layout);
		byte[] fingerprint = digest(description, FINGERPRINT_BYTES);
		this.shards = IntStream.rangeClosed(0, (layout.words() - 1) / shardWords)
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
			.put(DESCRIPTION_OFFSET, ascii(description))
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
		Map<String, String> theirs = fields(stored);
		List<String> found = new ArrayList<>();
		fields(description).forEach((name, value) -> {
			// The layout follows from the settings before it.
			if (!value.equals(theirs.get(name)) && (found.isEmpty() || !name.equals("layout"))) {
				found.add(name.equals("hash-seed") ? "hash-seed differs"
						: name + " is " + value + " here and " + theirs.getOrDefault(name, "not set") + " in Redis");
			}
		});
		return found.isEmpty() ? "Redis has a setting that this release does not know" : String.join("; ", found);
	}

	static byte[] ascii(Object value) {
		return value.toString().getBytes(StandardCharsets.US_ASCII);
	}

	private static Map<String, String> fields(String description) {
		Map<String, String> fields = new LinkedHashMap<>();
		for (String field : description.split(" ", -1)) {
			int equals = field.indexOf('=');
			fields.put(field.substring(0, Math.max(0, equals)), field.substring(equals + 1));
		}
		LATER_FOLDS.forEach((fold) -> fields.putIfAbsent(fold.setting(), "false"));
		return fields;
	}

	private static String describe(FilterSpec spec, Layout layout) {
		// Double.toString differs between JDK releases.
		String size = (spec.memoryBytes() != 0) ? "memory=" + spec.memoryBytes() : "false-positive-probability="
				+ new BigDecimal(spec.rate()).round(new MathContext(15)).stripTrailingZeros();
		return String.join(" ", "type=" + FilterSpec.name(spec.type()), "hash=" + FilterSpec.name(spec.hash()),
				"hash-seed=" + HexFormat.of().formatHex(digest("hash-seed=" + spec.seed(), Long.BYTES)),
				describe(spec.folds()), "expected-insertions=" + spec.expectedInsertions(), size,
				"positions=" + SnapshotHeader.POSITION_SCHEME,
				"layout=" + layout.segments() + "x" + layout.rows() + "x" + layout.rowWords());
	}

	// Filters that were stored before the later folds existed keep their description.
	private static String describe(Set<Fold> folds) {
		return "ignore-case=" + folds.contains(Fold.CASE)
				+ LATER_FOLDS.stream()
					.filter(folds::contains)
					.map((fold) -> " " + fold.setting() + "=true")
					.collect(Collectors.joining());
	}

	private static byte[] digest(String text, int length) {
		return Arrays.copyOf(digest("SHA-256", text), length);
	}

	static byte[] digest(String algorithm, String text) {
		try {
			return MessageDigest.getInstance(algorithm).digest(ascii(text));
		}
		catch (NoSuchAlgorithmException ex) {
			throw new IllegalStateException(ex);
		}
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
			this.keys = new byte[][] { ascii(key), ascii(key + ":next"), ascii(key + ":upload") };
		}

	}

}
