package dev.bloomstarter.jpa;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Adds a field's value to a filter whenever Hibernate writes its entity, before the
 * commit. It goes on a field or getter of an entity, a mapped superclass or an
 * embeddable. The value is text, a whole number, a {@code BigDecimal}, a {@code UUID}, a
 * {@code byte[]}, or an enum, whose key is its name. {@code null} is skipped.
 * <p>
 * It declares its filter, which needs no properties. Unless that has another source, it
 * is loaded from the columns of all its fields, and follows their tables. Keys are only
 * ever added: a rebuild drops the old ones.
 */
@Target({ ElementType.FIELD, ElementType.METHOD })
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface BloomKey {

	/** The filter's name. */
	String value();

}
