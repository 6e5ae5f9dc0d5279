package dev.bloomstarter.autoconfigure;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

import dev.bloomstarter.internal.health.HealthCheck;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Import;

/**
 * Marks a configuration that applies only on Spring Boot 3.5, and offers its
 * {@link HealthCheck} bean {@code <name>HealthCheck} as a contributor. As with Boot's
 * own, {@code management.health.<name>.enabled} switches that off, and a bean of the
 * application's replaces it.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ConditionalOnClass(name = Boot35HealthIndicator.TYPE)
@Import(Boot35HealthRegistrar.class)
@interface Boot35HealthContributor {

	/** The contributor's name. */
	String value();

}
