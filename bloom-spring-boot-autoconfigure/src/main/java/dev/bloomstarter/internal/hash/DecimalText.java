package dev.bloomstarter.internal.hash;

/** Recognises text that {@link Long#toString(long)} could have written. */
final class DecimalText {

	private static final int MAX_DIGITS = 19;

	private DecimalText() {
	}

	static boolean isLong(byte[] text) {
		if (text.length == 0 || text[0] > '9') {
			return false;
		}
		boolean negative = text[0] == '-';
		int first = negative ? 1 : 0;
		int digits = text.length - first;
		if (digits == 0 || digits > MAX_DIGITS || (text[first] == '0' && text.length > 1)) {
			return false;
		}
		for (int i = first; i < text.length; i++) {
			if (text[i] < '0' || text[i] > '9') {
				return false;
			}
		}
		// Nineteen digits stay below 2^64, so an overflow always shows as the wrong sign.
		return digits < MAX_DIGITS || (toLong(text) < 0) == negative;
	}

	static long toLong(byte[] text) {
		boolean negative = text[0] == '-';
		long value = 0;
		for (int i = negative ? 1 : 0; i < text.length; i++) {
			value = value * 10 + (text[i] - '0');
		}
		return negative ? -value : value;
	}

}
