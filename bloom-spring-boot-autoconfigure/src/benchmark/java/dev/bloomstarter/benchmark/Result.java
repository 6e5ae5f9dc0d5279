package dev.bloomstarter.benchmark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one contender measured in one comparison.
 *
 * @param unit of the times
 * @param times the median iteration of each fork
 * @param figures all that the forks gave to {@link Figures}
 */
record Result(String unit, List<Double> times, Map<String, List<Double>> figures) {

	Result(String unit) {
		this(unit, new ArrayList<>(), new HashMap<>());
	}

	double time() {
		return median(times);
	}

	/** Returns the figure's median, or NaN if it was not recorded. */
	double figure(String name) {
		return median(figures.getOrDefault(name, List.of(Double.NaN)));
	}

	private static double median(List<Double> values) {
		List<Double> sorted = values.stream().sorted().toList();
		return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
	}

}
