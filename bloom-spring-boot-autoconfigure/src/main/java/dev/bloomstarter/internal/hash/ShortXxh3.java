package dev.bloomstarter.internal.hash;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.UUID;

/**
 * XXH3 without a seed for 9 to 128 bytes, which is most text. It gives what the hashing
 * library gives, but that multiplies through a method handle which the JIT cannot inline.
 * The helpers stay under 35 bytes of bytecode, which it inlines even where they seem
 * rarely used. Reading the characters of a String in place of its bytes is slower, and
 * four times so in a JVM that has seen other than Latin-1 text.
 */
final class ShortXxh3 {

	private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

	private static final long PRIME = 0x9E3779B185EBCA87L;

	// The first 128 bytes of the algorithm's default secret, as little-endian words.
	private static final long[] SECRET = { 0xbe4ba423396cfeb8L, 0x1cad21f72c81017cL, 0xdb979083e96dd4deL,
			0x1f67b3b7a4a44072L, 0x78e5c0cc4ee679cbL, 0x2172ffcc7dd05a82L, 0x8e2443f7744608b8L, 0x4c263a81e69035e0L,
			0xcb00c391bb52283cL, 0xa32e531b8b65d088L, 0x4ef90da297486471L, 0xd8acdea946ef1938L, 0x3f349ce33f76faa8L,
			0x1d4f0bc7c7bbdcf9L, 0x3159b4cd4be0518aL, 0x647378d9c97e9fc8L };

	private static final long EACH_BYTE = 0x0101010101010101L;

	private static final long LOW_HALF = 0xFFFFFFFFL;

	private static final long DASH = '-';

	private ShortXxh3() {
	}

	static boolean takes(int length) {
		return length > 8 && length <= 128;
	}

	/** Hashes text, which must be ASCII if it is to count as its lower case. */
	static long of(byte[] text, boolean lowerCase) {
		long fold = lowerCase ? EACH_BYTE << 7 : 0;
		int length = text.length;
		if (length <= 16) {
			long low = word(text, 0, fold) ^ SECRET[3] ^ SECRET[4];
			long high = word(text, length - 8, fold) ^ SECRET[5] ^ SECRET[6];
			return avalanche(length + Long.reverseBytes(low) + high + multiplyAndFold(low, high));
		}
		long sum = start(length) + mix(text, 0, fold, 0) + mix(text, length - 16, fold, 2);
		for (int offset = 16; 2 * offset < length; offset += 16) {
			sum += mix(text, offset, fold, offset >> 2) + mix(text, length - 16 - offset, fold, (offset >> 2) + 2);
		}
		return avalanche(sum);
	}

	private static long start(int length) {
		return length * PRIME;
	}

	// The first sum sets a byte's top bit from 'A' on, the second from after 'Z'.
	private static long word(byte[] text, int offset, long fold) {
		long word = (long) WORDS.get(text, offset);
		return word | ((((word + (0x80 - 'A') * EACH_BYTE) ^ (word + (0x7F - 'Z') * EACH_BYTE)) & fold) >>> 2);
	}

	/**
	 * Hashes a UUID's 36 characters without making them. Each word is named for its
	 * offset.
	 */
	static long of(UUID id) {
		long second = hex(id.getMostSignificantBits());
		long third = hex(id.getLeastSignificantBits() >>> 32);
		long at0 = hex(id.getMostSignificantBits() >>> 32);
		long at28 = hex(id.getLeastSignificantBits());
		long at8 = DASH | ((second & LOW_HALF) << 8) | (DASH << 40) | ((second >>> 32) << 48);
		long at16 = (second >>> 48) | (DASH << 16) | ((third & LOW_HALF) << 24) | (DASH << 56);
		long at24 = between(third, at28);
		return avalanche(start(36) + mix(at0, at8, 0) + mix(between(at16, at24), at28, 2) + mix(at16, at24, 4)
				+ mix(between(at0, at8), between(at8, at16), 6));
	}

	private static long between(long word, long next) {
		return (word >>> 32) | (next << 32);
	}

	/** Spells the low 32 bits as eight digits, the first in the lowest byte. */
	private static long hex(long bits) {
		long pairs = spread(spread(bits & LOW_HALF, 16, 0x0000FFFF0000FFFFL), 8, 0x00FF00FF00FF00FFL);
		return spell(spread(pairs, 4, 0x0F0F0F0F0F0F0F0FL));
	}

	private static long spread(long bits, int shift, long mask) {
		return (bits | (bits << shift)) & mask;
	}

	private static long spell(long digits) {
		long letters = ((digits + 6 * EACH_BYTE) >>> 4) & EACH_BYTE;
		return Long.reverseBytes(digits + '0' * EACH_BYTE + letters * ('a' - '0' - 10));
	}

	private static long mix(byte[] text, int offset, long fold, int secret) {
		return mix(word(text, offset, fold), word(text, offset + 8, fold), secret);
	}

	private static long mix(long first, long second, int secret) {
		return multiplyAndFold(first ^ SECRET[secret], second ^ SECRET[secret + 1]);
	}

	// The two halves of the unsigned product.
	private static long multiplyAndFold(long a, long b) {
		return (a * b) ^ (Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a));
	}

	private static long avalanche(long sum) {
		long mixed = (sum ^ (sum >>> 37)) * 0x165667919E3779F9L;
		return mixed ^ (mixed >>> 32);
	}

}
