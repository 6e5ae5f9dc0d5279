package dev.bloomstarter.internal.hash;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import java.util.UUID;

import dev.bloomstarter.HashAlgorithm;
import org.jspecify.annotations.Nullable;

/**
 * Hashes keys by the rule that a key is its text, in UTF-8. A hash has two halves: the
 * {@code hash} methods return the lower, and {@link #upperHalf()} then gives the other,
 * which spares an object for the pair.
 */
public final class KeyHasher {

	private final HashAlgorithm algorithm;

	private final boolean folds;

	private final boolean ignoreAccents;

	private final boolean ignoreCase;

	private final boolean ignoreTrailingSpaces;

	// Spares the default two virtual calls, whatever other hashes the JVM has seen.
	private final boolean unseededXxh3;

	// Whether ShortXxh3 can do all the folding too.
	private final boolean shortCut;

	private final @Nullable WideHash wide;

	private final Hash hash;

	public KeyHasher(HashAlgorithm algorithm, long seed, Set<Fold> folds) {
		this.algorithm = algorithm;
		this.folds = !folds.isEmpty();
		this.ignoreAccents = folds.contains(Fold.ACCENTS);
		this.ignoreCase = folds.contains(Fold.CASE);
		this.ignoreTrailingSpaces = folds.contains(Fold.TRAILING_SPACES);
		this.unseededXxh3 = algorithm == HashAlgorithm.XXH3 && seed == 0;
		this.shortCut = unseededXxh3 && !ignoreAccents && !ignoreTrailingSpaces;
		this.hash = (algorithm == HashAlgorithm.SHA256) ? new Sha256Hash(seed) : LibraryHashes.create(algorithm, seed);
		this.wide = (hash instanceof WideHash wideHash) ? wideHash : null;
	}

	public HashAlgorithm algorithm() {
		return algorithm;
	}

	public boolean isUnseededXxh3() {
		return unseededXxh3;
	}

	/** Returns what {@link #hash(long)} does if {@link #isUnseededXxh3()}. */
	public static long unseededXxh3(long key) {
		return LibraryHashes.xxh3(key);
	}

	public long hash(long key) {
		return unseededXxh3 ? LibraryHashes.xxh3(key) : hash.of(key);
	}

	public long hash(@Nullable String key) {
		if (key == null) {
			throw KeyText.refusal(null);
		}
		byte[] text = key.getBytes(StandardCharsets.UTF_8);
		// Text that has a byte for each character is ASCII.
		boolean quick = shortCut && ShortXxh3.takes(text.length) && (!ignoreCase || text.length == key.length())
				&& !DecimalText.isLong(text);
		return quick ? ShortXxh3.of(text, ignoreCase) : hash(text);
	}

	public long hash(byte @Nullable [] key) {
		if (key == null) {
			throw KeyText.refusal(null);
		}
		if (DecimalText.isLong(key)) {
			return hash(DecimalText.toLong(key));
		}
		return folds ? hashFolded(key) : hashText(key);
	}

	// No fold changes decimal text, but two of them can make it.
	private long hashFolded(byte[] key) {
		byte[] text = ignoreAccents ? AccentFolding.fold(key) : key;
		text = ignoreCase ? CaseFolding.fold(text) : text;
		text = ignoreTrailingSpaces ? withoutTrailingSpaces(text) : text;
		return ((ignoreAccents || ignoreTrailingSpaces) && DecimalText.isLong(text)) ? hash(DecimalText.toLong(text))
				: hashText(text);
	}

	private long hashText(byte[] text) {
		return (unseededXxh3 && ShortXxh3.takes(text.length)) ? ShortXxh3.of(text, false) : hash.of(text);
	}

	private static byte[] withoutTrailingSpaces(byte[] text) {
		int length = text.length;
		while (length > 0 && text[length - 1] == ' ') {
			length--;
		}
		return (length == text.length) ? text : Arrays.copyOf(text, length);
	}

	public long hashAny(@Nullable Object key) {
		if (key instanceof String text) {
			return hash(text);
		}
		if (key instanceof Long || key instanceof Integer) {
			return hash(((Number) key).longValue());
		}
		// No fold changes its text.
		if (unseededXxh3 && key instanceof UUID id) {
			return ShortXxh3.of(id);
		}
		return (key instanceof byte[] bytes) ? hash(bytes) : hash(KeyText.of(key));
	}

	/** Returns bits 64 to 127 of this thread's latest hash; 0 for a 64-bit algorithm. */
	public long upperHalf() {
		return (wide != null) ? wide.upperHalf() : 0;
	}

	/** Throws what {@link #hashAny} would throw for this key, at less cost. */
	public static void check(@Nullable Object key) {
		if (!(key instanceof String || key instanceof Long || key instanceof Integer || key instanceof byte[]
				|| key instanceof UUID)) {
			KeyText.of(key);
		}
	}

}
