package dev.bloomstarter.actuate;

import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

import dev.bloomstarter.BloomFilterRegistry;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import org.jspecify.annotations.Nullable;

/**
 * Registers the meters of one filter or template. Meters hold their object weakly, so
 * that is the registry of filters, which the context keeps.
 *
 * @param <S> the status that the meters read
 */
record Meters<S>(MeterRegistry registry, Tags tags, BloomFilterRegistry filters,
		Function<BloomFilterRegistry, S> status) {

	void gauge(String name, @Nullable String unit, String description, ToDoubleFunction<S> value) {
		Gauge.builder(name, filters, (all) -> value.applyAsDouble(status.apply(all)))
			.tags(tags)
			.baseUnit(unit)
			.description(description)
			.register(registry);
	}

	void counter(String name, Tags more, String description, ToLongFunction<S> value) {
		FunctionCounter.builder(name, filters, (all) -> (double) value.applyAsLong(status.apply(all)))
			.tags(tags.and(more))
			.description(description)
			.register(registry);
	}

	void total(String name, String unit, String description, ToDoubleFunction<S> value) {
		FunctionCounter.builder(name, filters, (all) -> value.applyAsDouble(status.apply(all)))
			.tags(tags)
			.baseUnit(unit)
			.description(description)
			.register(registry);
	}

}
