package dev.bloomstarter.benchmark;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The results as two Markdown tables: times with accuracy, and ratios with targets. */
final class Report {

	private final List<String> times = new ArrayList<>(
			List.of(row("Work", "Filter", "Time", "Range of forks", "False positives", "Bits per key"),
					"|---|---|--:|--:|--:|--:|"));

	private final List<String> ratios = new ArrayList<>(List
		.of(row("Work", "Ratio", "Target", "Measured", "Range of forks", "Verdict"), "|---|---|--:|--:|--:|---|"));

	void add(Comparison comparison, Map<String, Result> results) {
		results.forEach((contender,
				result) -> times.add(row(comparison.work(), contender, number(result.time()) + " " + result.unit(),
						range(result.times()), number(result.figure(Figures.FALSE_POSITIVE_RATE)),
						number(result.figure(Figures.BITS_PER_KEY)))));
		for (Comparison.Goal goal : comparison.goals()) {
			for (String contender : goal.of()) {
				ratios.add(judge(comparison.work(), goal, contender, results));
			}
		}
	}

	void addAgainstRelease(String work, String contender, Result now, Result released) {
		List<Double> byFork = IntStream.range(0, now.times().size())
			.mapToObj((fork) -> now.times().get(fork) / released.times().get(fork))
			.toList();
		times.add(row(work, contender, number(now.time()) + " " + now.unit(), range(now.times()), "", ""));
		ratios.add(row(work, "time, " + contender + " / the release's", "", number(now.time() / released.time()),
				range(byFork), ""));
		// A whole run takes long, and may be cut short.
		System.out.println(ratios.get(ratios.size() - 1));
	}

	private static String judge(String work, Comparison.Goal goal, String contender, Map<String, Result> results) {
		Result result = results.get(contender);
		if (!goal.figure().isEmpty()) {
			return judge(work, goal.figure(), goal, result.figure(goal.figure()), result.figures().get(goal.figure()));
		}
		Result peer = results.get(goal.against());
		boolean asTime = goal.atMost() > 0;
		Result above = asTime ? result : peer;
		Result below = asTime ? peer : result;
		// Each fork is held against the peer's that ran next to it.
		List<Double> byFork = IntStream.range(0, result.times().size())
			.mapToObj((fork) -> above.times().get(fork) / below.times().get(fork))
			.toList();
		return judge(work, (asTime ? "time, " : "speed, ") + contender + " / " + goal.against(), goal,
				above.time() / below.time(), byFork);
	}

	private static String judge(String work, String ratio, Comparison.Goal goal, double value, List<Double> byFork) {
		if (goal.atMost() > 0) {
			return row(work, ratio, "at most " + number(goal.atMost()), number(value), range(byFork),
					verdict(value <= goal.atMost()));
		}
		boolean targeted = goal.speedup() > 0;
		return row(work, ratio, targeted ? "at least " + number(goal.speedup()) : "", number(value), range(byFork),
				targeted ? verdict(value >= goal.speedup()) : "");
	}

	private static String range(List<Double> values) {
		return number(Collections.min(values)) + " to " + number(Collections.max(values));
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
