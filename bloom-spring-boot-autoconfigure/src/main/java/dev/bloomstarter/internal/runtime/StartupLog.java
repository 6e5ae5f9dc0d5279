package dev.bloomstarter.internal.runtime;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.internal.format.FilterSpec;

/** The line that each filter logs at start-up. */
public final class StartupLog {

	private static final Log logger = LogFactory.getLog(StartupLog.class);

	private StartupLog() {
	}

	/**
	 * Logs the line, and each warning.
	 * @param origin where the filter came from, such as "restored from a file"
	 */
	public static void write(FilterSettings settings, BloomFilterStatus status, String origin) {
		BloomFilterStats stats = status.stats();
		BigDecimal rate = new BigDecimal(stats.falsePositiveProbability(), new MathContext(3)).stripTrailingZeros();
		logger.info(String.format(Locale.ROOT, "%s: %s, %.2f MB, %,d keys at a false-positive rate of %s, %s, %s",
				settings.label(), FilterSpec.name(stats.type()), stats.memoryBytes() / (double) (1 << 20),
				stats.expectedInsertions(), rate, origin, status.state()));
		status.warnings().forEach((warning) -> logger.warn(settings.label() + ": " + warning));
	}

}
