package dev.bloomstarter.autoconfigure;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

import dev.bloomstarter.InvalidSettingException;
import org.jspecify.annotations.Nullable;

/**
 * One row of {@link Settings}.
 *
 * @param name the property's name under a filter
 * @param inherits which filters take the value under {@code bloom.defaults}
 * @param builtIn gives the value where no property does
 */
record Setting<T>(String name, Getter<T> getter, Predicate<MergedProperties> inherits,
		@Nullable Function<MergedProperties, T> builtIn, List<Limit<T>> limits) {

	static <T> Setting<T> of(String name, Getter<T> getter) {
		return new Setting<>(name, getter, (filter) -> true, null, List.of());
	}

	Setting<T> inheritedIf(Predicate<MergedProperties> condition) {
		return new Setting<>(name, getter, condition, builtIn, limits);
	}

	Setting<T> orElse(T value) {
		return orElseGet((filter) -> value);
	}

	Setting<T> orElseGet(Function<MergedProperties, T> value) {
		return new Setting<>(name, getter, inherits, value, limits);
	}

	/** Adds a limit. In the problem, {@code %s} stands for the value. */
	Setting<T> refusing(Predicate<T> values, String problem, String cure) {
		return new Setting<>(name, getter, inherits, builtIn,
				Stream.concat(limits.stream(), Stream.of(new Limit<>(values, problem, cure))).toList());
	}

	void check(T value) {
		for (Limit<T> limit : limits) {
			if (limit.refuses().test(value)) {
				throw new InvalidSettingException(name, limit.problem().replace("%s", Objects.toString(value)),
						limit.cure());
			}
		}
	}

	interface Getter<T> {

		@Nullable T from(FilterProperties properties);

	}

	record Limit<T>(Predicate<T> refuses, String problem, String cure) {
	}

}
