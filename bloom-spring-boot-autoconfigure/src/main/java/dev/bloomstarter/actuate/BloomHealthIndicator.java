package dev.bloomstarter.actuate;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.internal.health.FiltersHealth;
import dev.bloomstarter.internal.health.HealthCheck;

import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/**
 * Reports {@code UP}, or {@code DEGRADED} with the reasons for each filter. That status
 * does not count towards the application's own, since a fault in a shared disk would
 * otherwise take every replica out at once. The check does no I/O.
 * <p>
 * This class needs Spring Boot 4. On 3.5 the same contributor is a bean of that version's
 * {@code HealthIndicator}.
 */
public class BloomHealthIndicator implements HealthIndicator {

	private final HealthCheck check;

	/**
	 * Creates the indicator; with {@code downWhenDegraded} it reports {@code DOWN}
	 * instead.
	 */
	public BloomHealthIndicator(BloomFilterRegistry registry, boolean downWhenDegraded) {
		this.check = new FiltersHealth(registry, downWhenDegraded);
	}

	@Override
	public Health health() {
		HealthCheck.Result result = check.run();
		return Health.status(result.status()).withDetails(result.details()).build();
	}

}
