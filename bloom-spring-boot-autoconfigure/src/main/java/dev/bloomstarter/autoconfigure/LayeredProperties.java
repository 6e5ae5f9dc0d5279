package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.support.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * One filter's properties over the defaults.
 *
 * @param storedName what stands for the name in locations
 */
record LayeredProperties(String name, FilterProperties own, FilterProperties defaults, String storedName) {

	static final String NAME = "{name}";

	LayeredProperties(String name, FilterProperties own, FilterProperties defaults) {
		this(name, own, defaults, name);
	}

	LayeredProperties storedAs(String other) {
		return new LayeredProperties(name, own, defaults, other);
	}

	boolean isTemplate() {
		return get(FilterProperties::template, false);
	}

	boolean hasRedisBackend() {
		return get(FilterProperties::backend) == FilterProperties.Backend.REDIS;
	}

	<T> @Nullable T get(Getter<T> getter) {
		T value = getter.from(own);
		return isSet(value) ? value : (isSet(getter.from(defaults)) ? getter.from(defaults) : null);
	}

	<T> T get(Getter<T> getter, T fallback) {
		return Objects.requireNonNullElse(get(getter), fallback);
	}

	/**
	 * Returns the layer that decides between settings that exclude one another: a filter
	 * that has any of them inherits none.
	 */
	LayeredProperties choice(Getter<?>... alternatives) {
		boolean chosen = Arrays.stream(alternatives).anyMatch((getter) -> isSet(getter.from(own)));
		return chosen ? new LayeredProperties(name, own, own, storedName) : this;
	}

	Duration duration(String setting, Getter<Duration> getter, Duration fallback) {
		Duration duration = get(getter, fallback);
		if (duration.isNegative() || duration.toDays() > 36_500) {
			throw new InvalidSettingException(setting, "is " + duration,
					"Give a time from 0 to 100 years, such as 30s.");
		}
		return duration;
	}

	Duration positiveDuration(String setting, Getter<Duration> getter, Duration fallback) {
		Duration duration = duration(setting, getter, fallback);
		if (duration.isZero()) {
			throw new InvalidSettingException(setting, "is 0", "Give a time such as 1m, or remove the setting.");
		}
		return duration;
	}

	@Nullable Schedule cron(String setting, Getter<String> getter, Clock clock) {
		String expression = get(getter);
		try {
			// As for @Scheduled, a dash turns it off.
			return (expression != null && !expression.equals("-")) ? Schedule.cron(expression, clock) : null;
		}
		catch (IllegalArgumentException ex) {
			throw new InvalidSettingException(setting, "is not a usable cron expression: " + ex.getMessage(),
					"Give six fields, seconds first, such as \"0 0 3 * * *\".");
		}
	}

	@Nullable String location(Getter<String> getter) {
		String location = get(getter);
		return (location != null) ? location.strip().replace(NAME, storedName) : null;
	}

	static <T> T slot(String setting, String location, Function<String, T> store) {
		try {
			return store.apply(location);
		}
		catch (IllegalArgumentException ex) {
			throw new InvalidSettingException(setting,
					"is " + Secrets.mask(location) + ", and " + Secrets.mask(String.valueOf(ex.getMessage())),
					"Give a path, or a file: or classpath: location, or add the library that handles the scheme.");
		}
	}

	private static boolean isSet(@Nullable Object value) {
		return value != null && !(value instanceof String text && text.isBlank());
	}

	interface Getter<T> {

		@Nullable T from(FilterProperties properties);

	}

}
