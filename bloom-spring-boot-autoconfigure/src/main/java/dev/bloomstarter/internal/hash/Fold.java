package dev.bloomstarter.internal.hash;

/**
 * A difference between texts that a filter can ignore. They are applied in this order.
 */
public enum Fold {

	// First, because a capital of a Greek letter would make an iota of its subscript.
	ACCENTS("ignore-accents"),

	CASE("ignore-case"),

	// Last, because the first makes plain spaces of others, and drops what follows one.
	TRAILING_SPACES("ignore-trailing-spaces");

	private final String setting;

	Fold(String setting) {
		this.setting = setting;
	}

	/** Returns the name of the setting that turns it on. */
	public String setting() {
		return setting;
	}

}
