package dev.bloomstarter.benchmark;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.benchmark.http.GuardedRoutes;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs every {@link Comparison} and prints the report. Arguments are {@code quick} and
 * {@code release}, which holds each of our contenders against itself in the last release,
 * and the names of groups: {@code lookup} stands for {@link LookupBenchmark}, and so on.
 * {@code http} alone runs {@link GuardedRoutes}.
 */
public final class Benchmarks {

	private static final String QUICK = "quick";

	// The others first fill filters of 100 million keys or more, or need a server.
	private static final List<String> QUICK_GROUPS = List.of("add", "bean", "guard", "ids", "layers", "lookup",
			"threads");

	private static final String RELEASE = "release";

	private static final String HTTP = "http";

	private static final String CLASS_PATH = System.getProperty("java.class.path");

	private static final int FORKS = 3;

	private Benchmarks() {
	}

	public static void main(String[] args) throws Exception {
		Set<String> chosen = new LinkedHashSet<>(List.of(args));
		if (chosen.equals(Set.of(HTTP))) {
			GuardedRoutes.run();
			return;
		}
		boolean quick = chosen.remove(QUICK);
		boolean againstRelease = chosen.remove(RELEASE);
		Map<String, Class<?>> groups = groups();
		if (!groups.keySet().containsAll(chosen)) {
			System.err.println(
					"Cannot run " + chosen + ". Give '" + QUICK + "', '" + RELEASE + "' or any of " + groups.keySet());
			System.exit(2);
		}
		if (chosen.isEmpty()) {
			chosen.addAll(quick ? QUICK_GROUPS : groups.keySet());
		}
		Report report = new Report();
		for (String group : chosen) {
			Method[] methods = groups.get(group).getMethods();
			Arrays.sort(methods, Comparator.comparing(Method::getName));
			for (Method method : methods) {
				for (Comparison comparison : method.getAnnotationsByType(Comparison.class)) {
					if (!(quick && comparison.slow())) {
						System.out.println("Measuring " + comparison.work());
						if (againstRelease) {
							measureAgainstRelease(method, comparison, quick, report);
						}
						else {
							report.add(comparison, measure(method, comparison, quick));
						}
					}
				}
			}
		}
		report.print(System.out);
	}

	private static Map<String, Class<?>> groups() throws ClassNotFoundException {
		Map<String, Class<?>> groups = new TreeMap<>();
		for (BenchmarkListEntry entry : BenchmarkList.defaultList()
			.getAll(OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT), List.of())) {
			Class<?> type = Class.forName(entry.getUserClassQName());
			groups.put(type.getSimpleName().replace("Benchmark", "").toLowerCase(Locale.ROOT), type);
		}
		return groups;
	}

	// Contenders take turns, so that a slow spell of the machine meets all of them.
	private static Map<String, Result> measure(Method method, Comparison comparison, boolean quick)
			throws IOException, RunnerException {
		Map<String, Result> results = new LinkedHashMap<>();
		for (int fork = 0; fork < ((quick || comparison.slow()) ? 1 : FORKS); fork++) {
			for (String contender : contenders(comparison, !quick && fork == 0)) {
				run(options(method, comparison, contender, fork == 0), contender, results);
			}
		}
		return results;
	}

	private static void measureAgainstRelease(Method method, Comparison comparison, boolean quick, Report report)
			throws IOException, RunnerException {
		Set<String> ours = new LinkedHashSet<>();
		Stream.of(comparison.goals()).forEach((goal) -> ours.addAll(List.of(goal.of())));
		for (String contender : ours) {
			Map<String, Result> results = new LinkedHashMap<>();
			for (int fork = 0; fork < ((quick || comparison.slow()) ? 1 : FORKS); fork++) {
				run(options(method, comparison, contender, false), contender, results);
				// JMH gives its forks this class path.
				System.setProperty("java.class.path", classPathOfRelease());
				run(options(method, comparison, contender, false), RELEASE, results);
				System.setProperty("java.class.path", CLASS_PATH);
			}
			report.addAgainstRelease(comparison.work(), contender, results.get(contender), results.get(RELEASE));
		}
	}

	private static String classPathOfRelease() {
		String jar = System.getProperty("benchmark.release");
		return Stream.of(CLASS_PATH.split(File.pathSeparator, -1))
			.map((entry) -> entry.endsWith(File.separator + "classes") ? jar : entry)
			.collect(Collectors.joining(File.pathSeparator));
	}

	private static void run(ChainedOptionsBuilder options, String name, Map<String, Result> results)
			throws IOException, RunnerException {
		RunResult run = new Runner(options.build()).runSingle();
		Result result = results.computeIfAbsent(name,
				(unused) -> new Result(run.getPrimaryResult().getScoreUnit().replace("/op", "")));
		result.times().add(run.getPrimaryResult().getStatistics().getPercentile(50));
		Figures.drainTo(result.figures());
	}

	private static Set<String> contenders(Comparison comparison, boolean withOthers) {
		Set<String> contenders = new LinkedHashSet<>();
		for (Comparison.Goal goal : comparison.goals()) {
			contenders.addAll(List.of(goal.of()));
			if (goal.figure().isEmpty()) {
				contenders.add(goal.against());
			}
		}
		if (withOthers) {
			contenders.addAll(List.of(comparison.others()));
		}
		return contenders;
	}

	private static ChainedOptionsBuilder options(Method method, Comparison comparison, String contender,
			boolean firstFork) throws IOException {
		// Drops whatever an interrupted run has left.
		Figures.drainTo(new HashMap<>());
		List<String> flags = new ArrayList<>(List.of("-XX:+AlwaysPreTouch", "-DfirstFork=" + firstFork));
		if (contender.equals(Contenders.DATASKETCHES) && Runtime.version().feature() == 17) {
			flags.add("--add-modules=jdk.incubator.foreign");
		}
		ChainedOptionsBuilder options = new OptionsBuilder()
			.include(Pattern.quote(method.getDeclaringClass().getName() + "." + method.getName()) + "$")
			.param("contender", contender)
			.forks(1)
			.jvmArgsPrepend(flags.toArray(String[]::new))
			.shouldFailOnError(true)
			.output("jmh.log");
		for (String param : comparison.params()) {
			String[] parts = param.split("=", 2);
			options.param(parts[0], parts[1]);
		}
		return options;
	}

}
