package dev.bloomstarter.benchmark;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The results as two Markdown tables: times with accuracy, and ratios with targets. */
final class Report {

	private final List<String> times = new ArrayList<>(
			List.of(row("Work", "Filter", "Time", "Range of forks", "False positives", "Bits per key"),
					"|---|---|--:|--:|--:|--:|"));

	private final List<String> ratios = new ArrayList<>(
			List.of(row("Work", "Ratio", "Target", "Measured", "Verdict"), "|---|---|--:|--:|---|"));

	void add(Comparison comparison, Map<String, Result> results) {
		results.forEach((contender,
				result) -> times.add(row(comparison.work(), contender, number(result.time()) + " " + result.unit(),
						number(Collections.min(result.times())) + " to " + number(Collections.max(result.times())),
						number(result.figure(Figures.FALSE_POSITIVE_RATE)),
						number(result.figure(Figures.BITS_PER_KEY)))));
		for (Comparison.Goal goal : comparison.goals()) {
			for (String contender : goal.of()) {
				ratios.add(judge(comparison.work(), goal, contender, results));
			}
		}
	}

	private static String judge(String work, Comparison.Goal goal, String contender, Map<String, Result> results) {
		Result result = results.get(contender);
		if (!goal.figure().isEmpty()) {
			return atMost(work, goal.figure(), goal, result.figure(goal.figure()));
		}
		double speedup = results.get(goal.against()).time() / result.time();
		String pair = contender + " / " + goal.against();
		if (goal.atMost() > 0) {
			return atMost(work, "time, " + pair, goal, 1 / speedup);
		}
		return row(work, "speed, " + pair, "at least " + number(goal.speedup()), number(speedup),
				verdict(speedup >= goal.speedup()));
	}

	private static String atMost(String work, String ratio, Comparison.Goal goal, double value) {
		return row(work, ratio, "at most " + number(goal.atMost()), number(value), verdict(value <= goal.atMost()));
	}

	void print(PrintStream out) {
		out.printf("%nJDK %s, %d processors%n%n", Runtime.version(), Runtime.getRuntime().availableProcessors());
		times.forEach(out::println);
		out.println();
		ratios.forEach(out::println);
	}

	private static String verdict(boolean met) {
		return met ? "met" : "MISSED";
	}

	private static String row(String... cells) {
		return "| " + String.join(" | ", cells) + " |";
	}

	private static String number(double value) {
		return Double.isNaN(value) ? ""
				: BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
	}

}
