package dev.bloomstarter.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Removes the keys that a bean's method deletes from a counting filter: after the commit,
 * or without a Spring transaction, when the method returns. Nothing is removed after a
 * rollback or an exception, or when the method returns {@code false}, 0, {@code null} or
 * something empty. Several keys from the arguments are removed only if it returns their
 * number, or a collection of that size. A future or a publisher has returned when it
 * completes.
 * <p>
 * <b>A {@code void} method removes nothing</b>, since it does not show that it deleted a
 * row. Removing a key that was never added can make other keys read as absent.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Repeatable(BloomRemove.Container.class)
@Documented
public @interface BloomRemove {

	/** The name of a counting filter. */
	String filter();

	/**
	 * A SpEL expression for a key, or for a collection or array of keys, over the
	 * arguments and {@code #result}. A {@code null} removes nothing. Defaults to the only
	 * argument.
	 */
	String key() default "";

	/** Lets the compiler repeat the annotation. */
	@Target(ElementType.METHOD)
	@Retention(RetentionPolicy.RUNTIME)
	@Documented
	@interface Container {

		/** The annotations. */
		BloomRemove[] value();

	}

}
