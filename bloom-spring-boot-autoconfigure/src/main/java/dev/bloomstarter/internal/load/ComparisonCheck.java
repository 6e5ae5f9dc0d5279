package dev.bloomstarter.internal.load;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.hash.KeyRules;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.source.ColumnRules;
import dev.bloomstarter.internal.support.Findings;

/** Makes a filter compare keys as its source's column does, or keeps it unready. */
final class ComparisonCheck {

	private final FilterSettings settings;

	private final KeyRules rules;

	private final LoadTarget target;

	private volatile boolean answered;

	private volatile Set<Fold> declined = Set.of();

	ComparisonCheck(FilterSettings settings, KeyRules rules, LoadTarget target) {
		this.settings = settings;
		this.rules = rules;
		this.target = target;
	}

	boolean isAnswered() {
		return answered;
	}

	/** Takes the column's answer. No load may be under way. */
	void apply(ColumnRules column) {
		Map<Boolean, Set<Fold>> lacking = column.folds()
			.stream()
			.filter((fold) -> !rules.folds().contains(fold))
			.collect(Collectors.partitioningBy(this::isDeclined, Collectors.toSet()));
		declined = Objects.requireNonNull(lacking.get(true));
		Set<Fold> missing = Objects.requireNonNull(lacking.get(false));
		String mismatch = null;
		if (column.joinsMore() != null && declined.isEmpty()) {
			mismatch = "its column takes " + column.joinsMore()
					+ ", which no filter can. Give the column another collation, or keep a normalised key in a column that compares exactly";
		}
		else if (!missing.isEmpty() && settings.shape().foldsAsColumn()) {
			target.refold(Stream.concat(rules.folds().stream(), missing.stream()).collect(Collectors.toSet()));
		}
		else if (!missing.isEmpty()) {
			mismatch = "it compares keys more strictly than its column, and all instances must agree on that. Set "
					+ names(missing) + " to true, and give the filter a new name in Redis";
		}
		rules.follow(column.form(), mismatch);
		answered = true;
	}

	private boolean isDeclined(Fold fold) {
		return rules.isKeptApart() || Boolean.FALSE.equals(settings.shape().folds().get(fold));
	}

	private static String names(Set<Fold> folds) {
		return folds.stream().sorted().map(Fold::setting).collect(Collectors.joining(", "));
	}

	void report(Findings findings) {
		if (!declined.isEmpty()) {
			findings.warn("It compares text more strictly than its source's column, as "
					+ (rules.isKeptApart() ? "@BloomOnce needs" : "its settings say")
					+ ", so the database can find a row for a key that the filter calls absent. If that is not meant, set "
					+ names(declined) + " to true.");
		}
	}

}
