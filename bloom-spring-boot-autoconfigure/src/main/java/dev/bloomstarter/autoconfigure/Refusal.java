package dev.bloomstarter.autoconfigure;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;

import dev.bloomstarter.InvalidSettingException;

/**
 * One row of {@link Refusals}: settings, the condition that rules them out, and the cure.
 *
 * @param detail what {@code %s} stands for in the problem and the cure
 */
record Refusal(List<Setting<?>> settings, BiPredicate<MergedProperties, Setting<?>> applies, String problem,
		String cure, Function<MergedProperties, Object> detail) {

	/** Refuses a setting, whether it is the filter's own or inherited. */
	static Refusal given(Setting<?> setting, Predicate<MergedProperties> condition, String problem, String cure) {
		return new Refusal(List.of(setting), (f, s) -> f.has(s) && condition.test(f), problem, cure, (f) -> "");
	}

	/** Refuses a filter's own setting. As a default, it is only left unused. */
	static Refusal own(Setting<?> setting, Predicate<MergedProperties> condition, String problem, String cure) {
		return own(List.of(setting), condition, problem, cure);
	}

	static Refusal own(List<Setting<?>> settings, Predicate<MergedProperties> condition, String problem, String cure) {
		return new Refusal(settings, (f, s) -> f.hasOwn(s) && condition.test(f), problem, cure, (f) -> "");
	}

	/** Refuses the lack of a setting. */
	static Refusal missing(Setting<?> setting, Predicate<MergedProperties> condition, String problem, String cure) {
		return new Refusal(List.of(setting), (f, s) -> !f.has(s) && condition.test(f), problem, cure, (f) -> "");
	}

	/** Refuses a setting's value, given or built in. */
	static Refusal any(Setting<?> setting, Predicate<MergedProperties> condition, String problem, String cure) {
		return new Refusal(List.of(setting), (f, s) -> condition.test(f), problem, cure, (f) -> "");
	}

	Refusal showing(Function<MergedProperties, Object> value) {
		return new Refusal(settings, applies, problem, cure, value);
	}

	/** Throws for the first row that applies. */
	static void check(List<Refusal> table, MergedProperties filter) {
		for (Refusal row : table) {
			for (Setting<?> setting : row.settings()) {
				if (row.applies().test(filter, setting)) {
					String shown = row.detail().apply(filter).toString();
					throw new InvalidSettingException(setting.name(), row.problem().replace("%s", shown),
							row.cure().replace("%s", shown));
				}
			}
		}
	}

}
