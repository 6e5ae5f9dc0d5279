package dev.bloomstarter.internal.load;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.engine.CallCounter;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.LinearizabilityVerifier;
import org.jetbrains.lincheck.datastructures.verifier.Verifier;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A few calls whose interleavings Lincheck tries. Each must give results that the same
 * calls, made one at a time, could have given. A call is written as a public method's
 * name and its text arguments: {@code "add a"}.
 */
public final class Race {

	/**
	 * The tag of the tests that use this class; the pom gives them a JVM of their own.
	 */
	public static final String TAG = "lincheck";

	private final String[] before;

	private final List<String[]> threads = new ArrayList<>();

	private String[] after = {};

	private Race(String[] before) {
		this.before = before;
	}

	public static Race given(String... calls) {
		return new Race(calls);
	}

	public Race thread(String... calls) {
		threads.add(calls);
		return this;
	}

	public Race then(String... calls) {
		after = calls;
		return this;
	}

	/**
	 * Checks races in one go, since Lincheck takes seconds to rewrite the classes.
	 * @param model a class with the subject's methods, which gives the right results
	 * @param interleavings how many to try of each race, those with few switches first
	 */
	public static void check(Class<?> subject, Class<?> model, int interleavings, Race... races) {
		ModelCheckingOptions options = new ModelCheckingOptions();
		options.iterations(0);
		options.invocationsPerIteration(interleavings);
		options.minimizeFailedScenario(false);
		options.sequentialSpecification(model);
		options.verifier(CountingVerifier.class);
		options.addGuarantee(ManagedStrategyGuaranteeKt.forClasses(Race::isOneStep).allMethods().treatAsAtomic());
		options.addGuarantee(ManagedStrategyGuaranteeKt.forClasses(WriteGuard.class.getName())
			.methods("tryAcquire", "resume")
			.treatAsAtomic());
		options.addGuarantee(ManagedStrategyGuaranteeKt.forClasses(CallCounter.class.getName())
			.methods("ownSlot", "isAnyAdding", "adds")
			.treatAsAtomic());
		for (Race race : races) {
			options.addCustomScenario(new ExecutionScenario(actors(subject, race.before),
					race.threads.stream().map((calls) -> actors(subject, calls)).toList(), actors(subject, race.after),
					null));
		}
		CountingVerifier.tried.clear();
		options.check(subject);
		// Lincheck can give up after one without a word, as it does if a given call
		// closes a gate.
		assertThat(CountingVerifier.tried.values()).as("interleavings tried of each race")
			.hasSize(races.length)
			.allMatch((count) -> count >= 5);
	}

	// Switches inside these would use up the interleavings. The filters have
	// ConcurrentUseTests.
	private static boolean isOneStep(String className) {
		return className.startsWith("dev.bloomstarter.memory.")
				|| className.startsWith("dev.bloomstarter.internal.hash.")
				|| className.startsWith("dev.bloomstarter.internal.journal.")
				|| className.startsWith("dev.bloomstarter.internal.support.") || className.endsWith("$Rig")
				|| className.startsWith("org.apache.commons.logging.") || className.startsWith("org.springframework.");
	}

	private static List<Actor> actors(Class<?> subject, String[] calls) {
		return Stream.of(calls).map((call) -> actor(subject, List.of(call.split(" ", -1)))).toList();
	}

	private static Actor actor(Class<?> subject, List<String> words) {
		Method method = Stream.of(subject.getMethods())
			.filter((each) -> each.getName().equals(words.get(0)))
			.findFirst()
			.orElseThrow();
		return new Actor(method, words.subList(1, words.size()));
	}

	/**
	 * Lincheck's usual verifier, which also counts the interleavings that it is shown.
	 */
	public static final class CountingVerifier implements Verifier {

		static final Map<String, Integer> tried = new ConcurrentHashMap<>();

		private final Verifier linearizability;

		public CountingVerifier(Class<?> model) {
			linearizability = new LinearizabilityVerifier(model);
		}

		@Override
		public boolean verifyResults(ExecutionScenario scenario, ExecutionResult results) {
			tried.merge(scenario.toString(), 1, Integer::sum);
			return linearizability.verifyResults(scenario, results);
		}

	}

}
