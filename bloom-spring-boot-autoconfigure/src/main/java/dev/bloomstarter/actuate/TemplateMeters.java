package dev.bloomstarter.actuate;

import java.util.function.ToDoubleFunction;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.TemplateStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;

/** One template's meters, which are as many for any number of filters. */
record TemplateMeters(BloomFilterRegistry filters, String template) implements MeterBinder {

	@Override
	public void bindTo(MeterRegistry registry) {
		gauge("filters", "Open filters", TemplateStatus::filters).register(registry);
		gauge("limit", "Filters that may be open", TemplateStatus::maxFilters).register(registry);
		gauge("unready", "Open filters that are not ready", TemplateStatus::unready).register(registry);
		gauge("degraded", "Open filters that degrade health", TemplateStatus::degraded).register(registry);
		gauge("memory", "Size of their bits or counters", (status) -> (double) status.memoryBytes())
			.baseUnit(BaseUnits.BYTES)
			.register(registry);
		FunctionCounter
			.builder("bloom.template.refusals", filters, (all) -> (double) all.templateStatus(template).refusals())
			.tag("template", template)
			.description("Filters that were refused for the limit or for lack of heap")
			.register(registry);
	}

	private Gauge.Builder<?> gauge(String name, String description, ToDoubleFunction<TemplateStatus> value) {
		return Gauge
			.builder("bloom.template." + name, filters, (all) -> value.applyAsDouble(all.templateStatus(template)))
			.tag("template", template)
			.description(description);
	}

}
