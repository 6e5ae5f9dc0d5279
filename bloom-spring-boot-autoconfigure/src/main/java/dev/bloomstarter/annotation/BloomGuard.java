package dev.bloomstarter.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Skips a bean's method when its key is certainly absent, and returns the empty value of
 * its type instead: an empty {@code Optional}, collection, map or array, {@code false}, a
 * {@code ResponseEntity} with status 404, or else {@code null}. With {@link #orThrow} it
 * throws instead. The method runs when the key is {@code null} or the filter is not
 * ready.
 * <p>
 * It never changes what the method returns, unless the filter's settings state a risk. So
 * it skips only with PostgreSQL's change marker, {@code max-staleness} or
 * {@code trust-adds}, and only once the method has found a row whose key the filter has.
 * <p>
 * A future or a {@code Mono} delivers that value or exception, and a {@code Flux} is
 * empty. For a publisher, the guard decides at each subscription.
 * <p>
 * The guard runs outside caching and transactions, so a skipped call takes no connection.
 * Like them, it does not see a bean's calls to itself.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface BloomGuard {

	/** The filter's name. */
	String filter();

	/**
	 * A SpEL expression for one key, over the arguments: {@code #email}, {@code #user.id}
	 * or {@code #p0}. Defaults to the only argument.
	 */
	String key() default "";

	/**
	 * The exception that the method throws when it finds nothing, and that a skipped call
	 * then throws too. The method may return {@code void} or a number, and must declare a
	 * checked exception.
	 * <p>
	 * The guard uses the longest constructor whose parameters have the names and types of
	 * some of the method's, and passes it those arguments; that may be the one without
	 * parameters. Failing that, one that takes a {@code String} gets "Not found". The
	 * default means that nothing is thrown.
	 */
	Class<? extends Throwable> orThrow() default Throwable.class;

}
