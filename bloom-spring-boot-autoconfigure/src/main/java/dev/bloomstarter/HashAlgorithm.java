package dev.bloomstarter;

/**
 * How keys are hashed. A 64-bit hash is enough unless the number of keys divided by the
 * false-positive probability passes about 10^17.
 */
public enum HashAlgorithm {

	/** XXH3, 64 bits: the fastest, and the default. */
	XXH3(64),

	/** XXH3, 128 bits. */
	XXH128(128),

	/** XXH64. */
	XXH64(64),

	/** MurmurHash3, the 128-bit x64 variant. */
	MURMUR3(128),

	/**
	 * The first 128 bits of SHA-256. Slow, but it needs no {@code sun.misc.Unsafe}, and
	 * with a secret seed nobody can choose keys that collide.
	 */
	SHA256(128);

	private final int bits;

	HashAlgorithm(int bits) {
		this.bits = bits;
	}

	/** Returns how many bits of hash a filter draws a key's positions from. */
	public int bits() {
		return bits;
	}

}
