package dev.bloomstarter.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/**
 * Gives a test the configured filters, in {@code @SpringBootTest} or in a slice such as
 * {@code @DataJpaTest} or {@code @WebMvcTest}. They live in memory and store nothing.
 * Before each test method they are made anew and loaded from their sources, and those
 * that came from templates are deleted. {@code rebuild.grace} is 0 unless the test's own
 * properties set it. Guards trust the adds, and have no audit and no probation.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ImportAutoConfiguration
public @interface AutoConfigureBloomFilters {

	/**
	 * Whether {@code @BloomGuard} skips calls, as in production. By default it never
	 * does, since a filter does not know the rows that a test inserts with SQL.
	 */
	boolean guardsSkip() default false;

	/** Whether to fill the filters from their sources. If not, those count as empty. */
	boolean loadSources() default true;

}
