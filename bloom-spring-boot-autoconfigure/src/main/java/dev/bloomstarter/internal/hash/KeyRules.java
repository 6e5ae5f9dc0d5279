package dev.bloomstarter.internal.hash;

import java.util.Set;

import dev.bloomstarter.HashAlgorithm;
import org.jspecify.annotations.Nullable;

/**
 * How a configured filter compares keys now. Its bean exists before the database does, so
 * it learns its column's rules only once it runs.
 */
public final class KeyRules {

	private final HashAlgorithm algorithm;

	private final long seed;

	private volatile Set<Fold> folds;

	private volatile KeyHasher hasher;

	private volatile KeyForm form = KeyForm.AS_GIVEN;

	private volatile @Nullable String mismatch;

	private volatile boolean keptApart;

	public KeyRules(HashAlgorithm algorithm, long seed, Set<Fold> folds) {
		this.algorithm = algorithm;
		this.seed = seed;
		this.folds = folds;
		this.hasher = new KeyHasher(algorithm, seed, folds);
	}

	public KeyHasher hasher() {
		return hasher;
	}

	public Set<Fold> folds() {
		return folds;
	}

	/** Changes the hashes. The filter must be unready until a new one is filled. */
	public void refold(Set<Fold> next) {
		folds = Set.copyOf(next);
		hasher = new KeyHasher(algorithm, seed, next);
	}

	public KeyForm form() {
		return form;
	}

	/** Returns why no "absent" holds for its column, if so. */
	public @Nullable String mismatch() {
		return mismatch;
	}

	public void follow(KeyForm columnForm, @Nullable String columnMismatch) {
		form = columnForm;
		mismatch = columnMismatch;
	}

	/** Hears that joining two keys would drop an event, whatever the column does. */
	public void keepApart() {
		keptApart = true;
	}

	public boolean isKeptApart() {
		return keptApart;
	}

}
