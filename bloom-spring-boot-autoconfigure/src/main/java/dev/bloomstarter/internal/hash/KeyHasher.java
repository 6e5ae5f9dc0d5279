package dev.bloomstarter.internal.hash;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.HashAlgorithm;

/**
 * Hashes keys by the rule that a key is its text, in UTF-8. A hash has two halves: the
 * {@code hash} methods return the lower, and {@link #upperHalf()} then gives the other,
 * which spares an object for the pair.
 */
public final class KeyHasher {

	private final HashAlgorithm algorithm;

	private final boolean ignoreCase;

	// Spares the default two virtual calls, whatever other hashes the JVM has seen.
	private final boolean unseededXxh3;

	private final @Nullable WideHash wide;

	private final Hash hash;

	public KeyHasher(HashAlgorithm algorithm, long seed, boolean ignoreCase) {
		this.algorithm = algorithm;
		this.ignoreCase = ignoreCase;
		this.unseededXxh3 = algorithm == HashAlgorithm.XXH3 && seed == 0;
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
		return hash(key.getBytes(StandardCharsets.UTF_8));
	}

	public long hash(byte @Nullable [] key) {
		if (key == null) {
			throw KeyText.refusal(null);
		}
		if (DecimalText.isLong(key)) {
			return hash(DecimalText.toLong(key));
		}
		byte[] text = ignoreCase ? CaseFolding.fold(key) : key;
		return unseededXxh3 ? LibraryHashes.xxh3(text) : hash.of(text);
	}

	public long hashAny(@Nullable Object key) {
		if (key instanceof String text) {
			return hash(text);
		}
		if (key instanceof Long || key instanceof Integer) {
			return hash(((Number) key).longValue());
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
