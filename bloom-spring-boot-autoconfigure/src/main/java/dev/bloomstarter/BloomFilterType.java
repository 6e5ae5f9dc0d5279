package dev.bloomstarter;

/** The kinds of filter. */
public enum BloomFilterType {

	/** A fixed size, and the least memory. */
	STANDARD,

	/** A fixed size; keys can be removed. */
	COUNTING,

	/** Grows by adding layers. */
	SCALABLE,

	/** Forgets a key some time after its latest add. */
	WINDOWED

}
