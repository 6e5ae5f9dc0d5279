package dev.bloomstarter.internal.hash;

/**
 * The false-positive rate of a {@link Layout}. The textbook formula assumes that bits are
 * spread evenly; here some segments and words draw more keys than others, and they cause
 * most of the errors.
 */
public final class ErrorModel {

	private static final double BIT_SHARE = 3.0 / Long.SIZE;

	private static final double PAIR_SHARE = BitPatterns.PATTERNS_PER_PAIR / BitPatterns.COUNT;

	private ErrorModel() {
	}

	/** Returns the rate that is to be expected with that many distinct keys. */
	public static double rate(Layout layout, double keys) {
		if (keys <= 0) {
			return 0;
		}
		double meanLoad = keys / layout.segments();
		if (meanLoad > 1000.0 * layout.rowWords()) {
			return 1;
		}
		// The chance that one key of the segment touches none of one, two or three given
		// bits of one pattern in one word.
		double missOne = 1 - BIT_SHARE / layout.rowWords();
		double missTwo = 1 - (2 * BIT_SHARE - PAIR_SHARE) / layout.rowWords();
		double missThree = 1 - (3 * BIT_SHARE - 3 * PAIR_SHARE + 1.0 / BitPatterns.COUNT) / layout.rowWords();

		// A segment's load is Poisson. Weights are relative to the first, then
		// normalised.
		double reach = 12 * StrictMath.sqrt(meanLoad) + 12 + layout.rows();
		int load = (int) Math.max(0, meanLoad - reach);
		double one = StrictMath.pow(missOne, load);
		double two = StrictMath.pow(missTwo, load);
		double three = StrictMath.pow(missThree, load);
		double weight = 1;
		double weights = 0;
		double rate = 0;
		for (; load <= meanLoad + reach; load++) {
			double wordMatches = Math.max(0, 1 - 3 * one + 3 * two - three);
			rate += weight * power(wordMatches, layout.rows());
			weights += weight;
			weight *= meanLoad / (load + 1);
			one *= missOne;
			two *= missTwo;
			three *= missThree;
		}
		return Math.min(1, rate / weights);
	}

	/** Returns the number of distinct keys that most likely fill that many cells. */
	public static double keys(Layout layout, long cellsInUse) {
		double cells = (double) layout.words() * Long.SIZE;
		double fill = Math.min((double) cellsInUse, cells - 0.5) / cells;
		return Math.log1p(-fill) / Math.log1p(-3.0 * layout.rows() / cells);
	}

	/** Returns the chance that a key has the very hash of one of that many others. */
	public static double collisionRate(double keys, int hashBits) {
		return Math.scalb(keys, -hashBits);
	}

	private static double power(double base, int exponent) {
		double result = 1;
		for (int i = 0; i < exponent; i++) {
			result *= base;
		}
		return result;
	}

}
