package dev.bloomstarter.benchmark;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Puts a benchmark method into the report. The method runs once for each contender that
 * is named here, with the name in the JMH parameter {@code contender}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(Comparison.Several.class)
@interface Comparison {

	/** What one operation is. */
	String work();

	/** Other JMH parameters, each as {@code name=value}. */
	String[] params() default {};

	Goal[] goals();

	/** Contenders that have no goal. They get one fork, and none in a quick run. */
	String[] others() default {};

	/** Whether it takes minutes. There is then one, and none in a quick run. */
	boolean slow() default false;

	/** A ratio, with either {@code speedup} or {@code atMost} if it has a target. */
	@interface Goal {

		String[] of() default Contenders.OURS;

		String against() default Contenders.GUAVA;

		/** The least that the other's time divided by ours may be. */
		double speedup() default 0;

		/** The most that our time divided by the other's may be. */
		double atMost() default 0;

		/** One of the {@link Figures}, to which {@code atMost} then applies instead. */
		String figure() default "";

	}

	@Retention(RetentionPolicy.RUNTIME)
	@Target(ElementType.METHOD)
	@interface Several {

		Comparison[] value();

	}

}
