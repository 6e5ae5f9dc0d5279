package dev.bloomstarter.internal.engine;

import java.util.Set;

import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.hash.KeyRules;
import dev.bloomstarter.internal.settings.ShapeSettings;

/**
 * What a {@link LocalFilter}'s next load builds: its settings, with the size and the
 * folds that its source has shown.
 */
final class NextFilter {

	// So that the first new rows need no second layer.
	private static final double HEADROOM = 1.25;

	private final LocalFilter filter;

	private final FilterSpec configured;

	private final KeyRules rules;

	private volatile Set<Fold> servingFolds;

	private volatile long sourceSize;

	NextFilter(LocalFilter filter, FilterSpec configured, KeyRules rules) {
		this.filter = filter;
		this.configured = configured;
		this.rules = rules;
		this.servingFolds = configured.folds();
	}

	FilterSpec spec() {
		FilterSpec spec = configured.withFolds(rules.folds());
		if (!filter.settings.shape().sizedBySource()) {
			return spec;
		}
		long keys = Math.max(sourceSize, filter.stats().estimatedInsertions());
		return spec.withSizing(Math.max(ShapeSettings.LEAST_CAPACITY, (long) (keys * HEADROOM)), spec.rate());
	}

	/**
	 * Returns whether its size has to come from the source, as the serving filter has not
	 * been loaded.
	 */
	boolean needsCount() {
		return filter.settings.shape().sizedBySource() && filter.swaps().provenance().source() == null;
	}

	void counted(long keys) {
		sourceSize = keys;
	}

	/** Returns whether the serving filter is too small for the keys that were counted. */
	boolean isLarger() {
		return sourceSize > filter.stats().expectedInsertions();
	}

	/** Returns whether the serving filter has its keys under other hashes. */
	boolean hasOtherFolds() {
		return !servingFolds.equals(rules.folds());
	}

	/** Hears that a filter of that spec serves now. */
	void serves(FilterSpec spec) {
		servingFolds = spec.folds();
		sourceSize = 0;
	}

}
