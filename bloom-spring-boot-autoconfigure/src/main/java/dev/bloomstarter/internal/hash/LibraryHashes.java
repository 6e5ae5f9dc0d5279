package dev.bloomstarter.internal.hash;

import java.nio.ByteOrder;
import java.util.Locale;

import net.openhft.hashing.LongHashFunction;
import net.openhft.hashing.LongTupleHashFunction;

import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;

/**
 * The only user of zero-allocation-hashing, which needs {@code sun.misc.Unsafe} and so
 * must not be initialised for a filter that hashes with SHA-256.
 */
final class LibraryHashes {

	private LibraryHashes() {
	}

	static Hash create(HashAlgorithm algorithm, long seed) {
		try {
			Hash hash = switch (algorithm) {
				case XXH3 -> new Narrow(LongHashFunction.xx3(seed));
				case XXH64 -> new Narrow(LongHashFunction.xx(seed));
				case XXH128 -> new Wide(LongTupleHashFunction.xx128(seed));
				case MURMUR3 -> new Wide(LongTupleHashFunction.murmur_3(seed));
				case SHA256 -> throw new IllegalArgumentException("SHA-256 comes from the JDK");
			};
			// Meets a JVM that denies Unsafe here, not in the first request.
			hash.of(new byte[1]);
			return hash;
		}
		catch (AssertionError | LinkageError | UnsupportedOperationException ex) {
			InvalidSettingException refusal = new InvalidSettingException("hash",
					"is " + algorithm.name().toLowerCase(Locale.ROOT)
							+ ", which needs sun.misc.Unsafe, and this JVM denies access to it",
					"Start the JVM with --sun-misc-unsafe-memory-access=allow, or choose 'hash: sha256'.");
			refusal.initCause(ex);
			throw refusal;
		}
	}

	static long xxh3(long value) {
		return Xxh3.UNSEEDED.hashLong(littleEndian(value));
	}

	// The library reads a long in the machine's byte order.
	private static long littleEndian(long value) {
		return (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN) ? value : Long.reverseBytes(value);
	}

	private static final class Xxh3 {

		static final LongHashFunction UNSEEDED = LongHashFunction.xx3();

	}

	private record Narrow(LongHashFunction function) implements Hash {

		@Override
		public long of(long value) {
			return function.hashLong(littleEndian(value));
		}

		@Override
		public long of(byte[] bytes) {
			return function.hashBytes(bytes);
		}

	}

	private record Wide(LongTupleHashFunction function) implements WideHash {

		private static final ThreadLocal<long[]> HALVES = ThreadLocal.withInitial(() -> new long[2]);

		@Override
		public long of(long value) {
			long[] halves = HALVES.get();
			function.hashLong(littleEndian(value), halves);
			return halves[0];
		}

		@Override
		public long of(byte[] bytes) {
			long[] halves = HALVES.get();
			function.hashBytes(bytes, halves);
			return halves[0];
		}

		@Override
		public long upperHalf() {
			return HALVES.get()[1];
		}

	}

}
