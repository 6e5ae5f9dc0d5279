package dev.bloomstarter.internal.settings;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;

import org.springframework.scheduling.support.CronExpression;

/** When something recurs. */
@FunctionalInterface
public interface Schedule {

	/** Returns the first time after the given one. */
	Instant next(Instant after);

	static Schedule every(Duration interval) {
		return (after) -> after.plus(interval);
	}

	/**
	 * Returns a Spring cron expression's times in the clock's zone.
	 * @throws IllegalArgumentException if it is malformed, or names no day that exists
	 */
	static Schedule cron(String expression, Clock clock) {
		CronExpression cron = CronExpression.parse(expression);
		Schedule schedule = (after) -> {
			ZonedDateTime next = cron.next(after.atZone(clock.getZone()));
			if (next == null) {
				throw new IllegalArgumentException("that time never comes");
			}
			return next.toInstant();
		};
		schedule.next(clock.instant());
		return schedule;
	}

}
