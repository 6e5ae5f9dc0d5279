package dev.bloomstarter.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Adds the keys that a bean's method stores. A key from the arguments is added before the
 * method runs, so it is in the filter before its row can be seen. A key from
 * {@code #result} is added when the method returns: before the commit of its own or its
 * caller's Spring transaction, but without one, just after the row has become visible.
 * <p>
 * For a future, a {@code Mono} or a {@code Flux}, {@code #result} is each value, which is
 * added before it is passed on. A publisher's method runs, and adds, at each
 * subscription.
 * <p>
 * A bean's calls to itself are not seen, and add nothing.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Repeatable(BloomAdd.Container.class)
@Documented
public @interface BloomAdd {

	/** The filter's name. */
	String filter();

	/**
	 * A SpEL expression for a key, or for a collection or array of keys, over the
	 * arguments and {@code #result}. A {@code null} adds nothing. Defaults to the only
	 * argument.
	 */
	String key() default "";

	/** Lets the compiler repeat the annotation. */
	@Target(ElementType.METHOD)
	@Retention(RetentionPolicy.RUNTIME)
	@Documented
	@interface Container {

		/** The annotations. */
		BloomAdd[] value();

	}

}
