package dev.bloomstarter.internal.stream;

import java.nio.ByteBuffer;
import java.util.List;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import org.jspecify.annotations.Nullable;

/**
 * Adds or removes of some keys: a letter for which, a byte for the width, and the hashes.
 */
public final class ChangeBatch {

	/** The most keys of one entry. */
	public static final int MAX_KEYS = 4096;

	private static final int HEADER = 2;

	private static final byte ADDS = 'A';

	private static final byte REMOVES = 'R';

	final byte[] bytes;

	ChangeBatch(byte[] bytes) {
		this.bytes = bytes;
	}

	public static ChangeBatch adds(HashRun keys) {
		return of(ADDS, keys);
	}

	public static ChangeBatch removes(HashRun keys) {
		return of(REMOVES, keys);
	}

	private static ChangeBatch of(byte kind, HashRun keys) {
		boolean wide = false;
		for (int i = 0; i < keys.size(); i++) {
			wide |= keys.upper(i) != 0;
		}
		ChangeBatch all = blank(kind, wide ? 2 * Long.BYTES : Long.BYTES, keys.size());
		ByteBuffer out = all.hashes();
		for (int i = 0; i < keys.size(); i++) {
			put(out, keys.lower(i), keys.upper(i));
		}
		return all;
	}

	/** Puts changes of one kind together. */
	static ChangeBatch join(List<ChangeBatch> parts) {
		if (parts.size() == 1) {
			return parts.get(0);
		}
		int width = 0;
		int size = 0;
		for (ChangeBatch part : parts) {
			width = Math.max(width, part.bytes[1]);
			size += part.size();
		}
		ChangeBatch all = blank(parts.get(0).bytes[0], width, size);
		ByteBuffer out = all.hashes();
		for (ChangeBatch part : parts) {
			part.forEach((index, lower, upper) -> put(out, lower, upper));
		}
		return all;
	}

	private static ChangeBatch blank(byte kind, int width, int size) {
		return new ChangeBatch(ByteBuffer.allocate(HEADER + width * size).put(kind).put((byte) width).array());
	}

	private ByteBuffer hashes() {
		return ByteBuffer.wrap(bytes).position(HEADER);
	}

	private static void put(ByteBuffer out, long lower, long upper) {
		out.putLong(lower);
		if (out.get(1) > Long.BYTES) {
			out.putLong(upper);
		}
	}

	int size() {
		return (bytes.length - HEADER) / bytes[1];
	}

	boolean areRemoves() {
		return bytes[0] == REMOVES;
	}

	/**
	 * Makes the changes as of a time.
	 * @param outcomes takes whether each key was new, or was removed
	 */
	public void applyTo(HashedBloomFilter filter, long epochMillis, boolean @Nullable [] outcomes) {
		long time = filter.timeAt(epochMillis);
		forEach((index, lower, upper) -> {
			boolean outcome = areRemoves() ? ((HashedBloomFilter.Counting) filter).removeHash(lower, upper)
					: filter.addHashAt(lower, upper, time);
			if (outcomes != null) {
				outcomes[index] = outcome;
			}
		});
	}

	private void forEach(Visitor visitor) {
		ByteBuffer in = hashes();
		for (int index = 0; in.hasRemaining(); index++) {
			visitor.visit(index, in.getLong(), (bytes[1] > Long.BYTES) ? in.getLong() : 0);
		}
	}

	private interface Visitor {

		void visit(int index, long lower, long upper);

	}

}
