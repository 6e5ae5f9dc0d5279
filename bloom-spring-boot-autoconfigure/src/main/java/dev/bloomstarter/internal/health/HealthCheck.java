package dev.bloomstarter.internal.health;

import java.util.Map;

/** What a health contributor reports, on any version of Spring Boot. */
@FunctionalInterface
public interface HealthCheck {

	Result run();

	/**
	 * The outcome of one check.
	 *
	 * @param status the code of one of Actuator's statuses, such as {@code UP}
	 */
	record Result(String status, Map<String, ?> details) {
	}

}
