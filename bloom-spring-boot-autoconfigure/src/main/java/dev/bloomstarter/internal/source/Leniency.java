package dev.bloomstarter.internal.source;

/** A difference between texts that a database ignores when it compares them. */
public enum Leniency {

	CASE, ACCENTS, TRAILING_SPACES

}
