package dev.bloomstarter.internal.load;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.internal.feed.SourceRead;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.source.Leniency;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Warns where a source's column compares more loosely than the filter. */
final class ComparisonCheck {

	private static final Log logger = LogFactory.getLog(ComparisonCheck.class);

	// Loads wait behind it.
	private static final Duration TIMEOUT = Duration.ofSeconds(5);

	private final FilterSettings settings;

	private final SourceSettings source;

	private final SharedThreads threads;

	private volatile @Nullable List<String> missingSettings;

	ComparisonCheck(FilterSettings settings, SourceSettings source, SharedThreads threads) {
		this.settings = settings;
		this.source = source;
		this.threads = threads;
	}

	/**
	 * Asks the source, unless it has answered before.
	 * @param wanted whether the answer is still wanted
	 */
	void run(BooleanSupplier wanted) {
		if (missingSettings != null || !wanted.getAsBoolean()) {
			return;
		}
		try {
			Set<Leniency> leniencies = SourceRead.discarding()
				.run(source.keys()::leniencies, Collections.min(List.of(TIMEOUT, source.timeout())),
						"the limit of a probe", threads, () -> {
							if (!wanted.getAsBoolean()) {
								throw new CancellationException("The filter has been stopped");
							}
						});
			missingSettings = leniencies.stream()
				.sorted()
				.map(ComparisonCheck::cure)
				.filter((fold) -> !settings.shape().folds().getOrDefault(fold, false))
				.map(Fold::setting)
				.toList();
		}
		catch (Exception ex) {
			logger.debug(settings.label() + " could not learn how its source compares keys: " + Secrets.describe(ex));
		}
	}

	private static Fold cure(Leniency leniency) {
		return switch (leniency) {
			case CASE -> Fold.CASE;
			case ACCENTS -> Fold.ACCENTS;
			case TRAILING_SPACES -> Fold.TRAILING_SPACES;
		};
	}

	void report(Findings findings) {
		List<String> missing = missingSettings;
		if (missing != null && !missing.isEmpty()) {
			SnapshotSettings snapshot = settings.snapshot();
			findings.warn("Its source's column compares text more loosely than its settings say, so the database can "
					+ "find a row for a key that the filter calls absent. Set " + String.join(", ", missing)
					+ " to true" + ((snapshot != null && snapshot.readOnly())
							? ", and build the read-only snapshot likewise." : "."));
		}
	}

}
