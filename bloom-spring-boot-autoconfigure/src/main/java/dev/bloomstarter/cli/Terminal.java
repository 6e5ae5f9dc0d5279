package dev.bloomstarter.cli;

import java.io.InputStream;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * A command's streams.
 *
 * @param out for its result alone
 * @param messages for progress, warnings and errors
 */
record Terminal(InputStream in, PrintWriter out, Consumer<String> messages) {

	void report(String message) {
		messages.accept(message);
	}

	void warn(String warning) {
		report("warning: " + warning);
	}

	static String size(long bytes) {
		String exact = String.format(Locale.ROOT, "%,d bytes", bytes);
		return (bytes < 1 << 20) ? exact
				: String.format(Locale.ROOT, "%s (%,.1f MiB)", exact, (double) bytes / (1 << 20));
	}

	/** Returns a rate or a share to three digits, in a form that JSON has too. */
	static BigDecimal rounded(double value) {
		return new BigDecimal(value, new MathContext(3)).stripTrailingZeros();
	}

}
