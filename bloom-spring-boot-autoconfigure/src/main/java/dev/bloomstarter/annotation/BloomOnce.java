package dev.bloomstarter.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Skips a bean's method for a key that it has handled. The key is recorded once the
 * method has returned and its Spring transaction, its own or a caller's, has committed,
 * so a failure leaves the retry free to run. Calls with one key run one at a time in this
 * process. The method runs when the key is {@code null}, or the filter is unready or too
 * full.
 * <p>
 * A skipped call returns an empty {@code Optional}, collection, map or array,
 * {@code false}, a {@code ResponseEntity} with status 200, or else {@code null}. A
 * returned status other than 2xx is a failure. A future or a publisher has returned when
 * it completes.
 * <p>
 * Without {@link #confirm}, <b>a false positive skips a key that is new</b>: by default,
 * one in a billion. A bean's calls to itself are not seen.
 * <p>
 * On a Kafka listener a skipped record is acknowledged, and one that the method has not
 * acknowledged is not recorded. In a batch listener's expressions a list stands for each
 * of its elements, and repeats are taken out of the batch.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface BloomOnce {

	/** The filter's name. */
	String filter();

	/**
	 * A SpEL expression for one key, over the arguments: {@code #event.id} or
	 * {@code #p0}. Defaults to the only argument.
	 */
	String key() default "";

	/**
	 * A SpEL expression that says whether the event was really handled, such as
	 * {@code @orders.existsById(#event.id)}. It is asked only where the filter says
	 * "maybe" or cannot be trusted, and then it decides. It gives a boolean, or a
	 * {@code Mono} or future of one. If it throws, the call fails.
	 */
	String confirm() default "";

}
