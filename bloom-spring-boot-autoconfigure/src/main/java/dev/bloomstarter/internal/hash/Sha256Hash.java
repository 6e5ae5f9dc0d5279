package dev.bloomstarter.internal.hash;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** SHA-256 of the seed and then the key, read as little-endian halves. */
final class Sha256Hash implements WideHash {

	private static final ThreadLocal<Workspace> WORKSPACE = ThreadLocal.withInitial(Workspace::new);

	private final long seed;

	Sha256Hash(long seed) {
		this.seed = seed;
	}

	@Override
	public long of(long value) {
		Workspace workspace = WORKSPACE.get();
		workspace.update(seed);
		workspace.update(value);
		return workspace.finish();
	}

	@Override
	public long of(byte[] bytes) {
		Workspace workspace = WORKSPACE.get();
		workspace.update(seed);
		workspace.digest.update(bytes);
		return workspace.finish();
	}

	@Override
	public long upperHalf() {
		return WORKSPACE.get().buffer.getLong(Long.BYTES);
	}

	private static final class Workspace {

		private final byte[] bytes = new byte[32];

		private final ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);

		private final MessageDigest digest;

		Workspace() {
			try {
				digest = MessageDigest.getInstance("SHA-256");
			}
			catch (NoSuchAlgorithmException ex) {
				throw new IllegalStateException(ex);
			}
		}

		void update(long value) {
			buffer.putLong(0, value);
			digest.update(bytes, 0, Long.BYTES);
		}

		long finish() {
			try {
				digest.digest(bytes, 0, bytes.length);
				return buffer.getLong(0);
			}
			catch (DigestException ex) {
				throw new IllegalStateException(ex);
			}
		}

	}

}
