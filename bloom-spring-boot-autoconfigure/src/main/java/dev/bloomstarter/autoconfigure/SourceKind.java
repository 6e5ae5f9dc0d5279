package dev.bloomstarter.autoconfigure;

import dev.bloomstarter.internal.source.KeySource;

/**
 * One kind of source. {@link Sources} lists the built-in kinds, and takes any bean of
 * this type as one more. A kind creates none of the application's beans until its source
 * is opened, since they may inject the filter.
 */
interface SourceKind {

	/** Returns whether that origin gives the filter a source of this kind. */
	boolean isNamed(MergedProperties filter, Origin origin);

	/** Makes the filter's source, or refuses its settings. */
	KeySource create(MergedProperties filter);

	/**
	 * Returns whether following it means to read it whole after a change, which the
	 * source arranges, and not to read its recent keys.
	 */
	default boolean isReadWhole() {
		return false;
	}

	/** Returns whether it reads a database, and so is followed and checked by default. */
	default boolean isTable() {
		return false;
	}

	/** Is told of every filter once its source is chosen, whatever the kind. */
	default void afterChoice(MergedProperties filter) {
	}

	/** Refuses sources of this kind that feed no filter, once all are made. */
	default void checkAllAreUsed() {
	}

	/** What can name a filter's source, in order of precedence. */
	enum Origin {

		OWN_SETTING, BEAN_NAME, DEFAULT_SETTING, ANNOTATION;

		boolean gives(MergedProperties filter, Setting<?> setting) {
			return (this == OWN_SETTING && filter.hasOwn(setting))
					|| (this == DEFAULT_SETTING && filter.fromDefaults(setting) != null);
		}

	}

}
