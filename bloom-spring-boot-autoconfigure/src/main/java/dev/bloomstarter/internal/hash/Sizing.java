package dev.bloomstarter.internal.hash;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;

/**
 * Chooses a {@link Layout}. Strict arithmetic gives the same choice on every machine, so
 * that filters with equal settings can be merged and shared.
 */
public final class Sizing {

	/** The lowest rate that can be asked for. */
	public static final double MIN_RATE = 1e-30;

	private static final double LN2 = StrictMath.log(2);

	// A layout that is faster wins while it is within this much of the textbook's memory.
	private static final double SPEED_ALLOWANCE = 1.095;

	// Leaves room for the model's rounding and for keys that share a whole hash.
	private static final double RATE_MARGIN = 0.98;

	private static final double MAX_COLLISION_SHARE = 0.01;

	private static final int CACHE_LINE_WORDS = 8;

	private static final RecentLayouts BY_RATE = new RecentLayouts();

	private static final RecentLayouts BY_WORDS = new RecentLayouts();

	private Sizing() {
	}

	/**
	 * Returns the fastest layout that holds the rate in nearly the least memory.
	 * @param maxWords the most words that the layout may have
	 * @throws InvalidSettingException if there is none
	 */
	public static Layout forRate(long keys, double rate, HashAlgorithm hash, long maxWords) {
		// The size comes first: no other hash would cure a filter that is too large.
		Layout layout = fastest(keys, rate, maxWords);
		checkHashWidth(keys, rate, hash);
		return layout;
	}

	/**
	 * As {@link #forRate}, for a later layer of a scalable filter. The hash's width is no
	 * reason to refuse one: overfilling the layer before it would err far more.
	 */
	public static Layout forLayer(long keys, double rate) {
		return fastest(keys, rate, Layout.MAX_WORDS);
	}

	private static Layout fastest(long keys, double rate, long maxWords) {
		return BY_RATE.get(List.of(keys, rate, maxWords), () -> searchFastest(keys, rate, maxWords));
	}

	private static Layout searchFastest(long keys, double rate, long maxWords) {
		double textbookWords = -StrictMath.log(rate) * keys / (LN2 * LN2) / Long.SIZE;
		List<Layout> layouts = new ArrayList<>();
		for (Layout segment : segmentShapes(-StrictMath.log(rate) / LN2)) {
			smallest(segment, padded(keys), rate * RATE_MARGIN, maxWords).ifPresent(layouts::add);
		}
		Layout least = layouts.stream()
			.min(Comparator.comparingInt(Layout::words))
			.orElseThrow(() -> new InvalidSettingException("expectedInsertions",
					"is " + keys + ", which at this rate needs more than the 16 GiB that one filter can have",
					"Lower it, accept a higher rate, or split the keys over several filters."));
		return layouts.stream()
			.filter((layout) -> layout.words() <= textbookWords * SPEED_ALLOWANCE)
			.min(Comparator.comparingInt(Layout::rows)
				.thenComparing((layout) -> layout.segmentWords() > CACHE_LINE_WORDS)
				.thenComparingInt(Layout::words))
			.orElse(least);
	}

	/** Returns the layout of at most that many words, two or more, that errs least. */
	public static Layout forWords(long keys, long words) {
		return BY_WORDS.get(List.of(keys, words), () -> searchLeastErring(keys, words));
	}

	private static Layout searchLeastErring(long keys, long words) {
		double idealBits = Math.min(LN2 * words * Long.SIZE / keys, -StrictMath.log(MIN_RATE) / LN2);
		List<Layout> shapes = new ArrayList<>(segmentShapes(idealBits));
		shapes.add(new Layout(1, Layout.MIN_ROWS, 1));
		return shapes.stream()
			.filter((segment) -> segment.words() <= words)
			.map((segment) -> repeat(segment, Math.min(words / segment.words(), Layout.MAX_SEGMENTS)))
			.min(Comparator.comparingDouble((layout) -> ErrorModel.rate(layout, padded(keys))))
			.orElseThrow();
	}

	/** Returns the rate that a layout can promise for that many keys. */
	public static double promisedRate(Layout layout, long keys, HashAlgorithm hash) {
		double rate = ErrorModel.rate(layout, padded(keys)) / RATE_MARGIN
				+ ErrorModel.collisionRate((double) keys, hash.bits());
		return Math.max(MIN_RATE, rate);
	}

	// The model gives the mean over all sets of keys. The padding covers an unlucky set,
	// which matters the more the smaller the filter is.
	private static double padded(long keys) {
		return keys + 6 * StrictMath.sqrt((double) keys);
	}

	private static void checkHashWidth(long keys, double rate, HashAlgorithm hash) {
		if (ErrorModel.collisionRate((double) keys, hash.bits()) > rate * MAX_COLLISION_SHARE) {
			throw new InvalidSettingException("falsePositiveProbability",
					"is too low: a " + hash.bits() + "-bit hash cannot honour it for " + keys + " keys",
					(hash.bits() < 128) ? "Raise it, or choose a 128-bit hash such as xxh128." : "Raise it.");
		}
	}

	private static List<Layout> segmentShapes(double idealBitsPerKey) {
		int idealRows = (int) (idealBitsPerKey / 3);
		List<Layout> shapes = new ArrayList<>();
		for (int rows = Math.max(Layout.MIN_ROWS, idealRows - 2); rows <= idealRows + 2; rows++) {
			for (int rowWords = 1; rows * rowWords <= Layout.MAX_SEGMENT_WORDS; rowWords *= 2) {
				shapes.add(new Layout(1, rows, rowWords));
			}
		}
		return shapes;
	}

	private static Optional<Layout> smallest(Layout segment, double keys, double rate, long maxWords) {
		long tooFew = 0;
		long enough = Math.min(maxWords / segment.words(), Layout.MAX_SEGMENTS);
		if (enough == 0 || ErrorModel.rate(repeat(segment, enough), keys) > rate) {
			return Optional.empty();
		}
		while (enough - tooFew > 1) {
			long middle = (tooFew + enough) / 2;
			if (ErrorModel.rate(repeat(segment, middle), keys) <= rate) {
				enough = middle;
			}
			else {
				tooFew = middle;
			}
		}
		return Optional.of(repeat(segment, enough));
	}

	private static Layout repeat(Layout segment, long segments) {
		return new Layout((int) segments, segment.rows(), segment.rowWords());
	}

}
