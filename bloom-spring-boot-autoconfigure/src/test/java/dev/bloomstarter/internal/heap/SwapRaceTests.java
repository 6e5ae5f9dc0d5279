package dev.bloomstarter.internal.heap;

import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.lifecycle.Race;
import dev.bloomstarter.internal.lifecycle.RecentAdds;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.ShapeSettings;
import dev.bloomstarter.internal.settings.WhenUnready;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.StateLine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import org.springframework.test.util.ReflectionTestUtils;

/**
 * Adds and lookups that race with the steps of a rebuild must answer as a set does. The
 * scan finds no added key, as if their rows were committed after it.
 */
@Tag(Race.TAG)
class SwapRaceTests {

	private static final int INTERLEAVINGS = 80;

	@Test
	void anAddSurvivesTheBeginningOfARebuild() {
		Race.check(Rebuilding.class, ExactSet.class, INTERLEAVINGS,
				Race.given().thread("add a").thread("begin", "replay").then("commit", "has a", "has never"));
	}

	@Test
	void theSwapLosesAndInventsNoKeyAndEachHasOneWinner() {
		Race add = Race.given().thread("add a", "has a").thread("commit").then("has a", "has never");
		Race bulkAdd = Race.given().thread("addRun a").thread("commit").then("hasRun a", "hasRun never");
		Race twoAddsOfOneKey = Race.given().thread("add a").thread("commit", "add a");
		Race lookups = Race.given().thread("has early", "hasRun early", "has never").thread("commit");
		Race.check(AboutToSwap.class, ExactSet.class, INTERLEAVINGS, add, bulkAdd, twoAddsOfOneKey, lookups);
	}

	private static SwappingBackend newBackend() {
		ShapeSettings shape = new ShapeSettings(null, null, null, Map.of(), 10L, null, null, null, null);
		FilterSettings settings = new FilterSettings("test", shape, Long.MAX_VALUE, WhenUnready.MAYBE, false, false, 0,
				null, null, null, Clock.systemUTC());
		SwappingBackend backend = new SwappingBackend(settings,
				new StateMachine(settings.label(), StateMachine.Phase.COMPLETE),
				Recovery.withoutJournal(RestoredFilter.empty(settings, shape.withDefaults(), StateLine.UNKNOWN, null)),
				new RecentAdds(Duration.ofHours(1)));
		// All writers get one stripe of the gate. Closing sixteen would use up the
		// interleavings.
		Object recentAdds = ReflectionTestUtils.getField(backend, "recentAdds");
		ReflectionTestUtils.setField(ReflectionTestUtils.getField(recentAdds, "gate"), "mask", 0);
		return backend;
	}

	/** A ready back end, with the steps that {@link HeapFill} takes. */
	public static class Rebuilding {

		private final SwappingBackend backend = newBackend();

		private final FilterSpec spec = backend.settings.shape().withDefaults();

		private final KeyHasher hasher = spec.hasher();

		private final HashedBloomFilter next = backend.settings.build(spec);

		public boolean add(String key) {
			return backend.add(hasher.hash(key), hasher.upperHalf()).isNew();
		}

		public boolean addRun(String key) {
			boolean[] isNew = new boolean[1];
			backend.add(runOf(key), isNew);
			return isNew[0];
		}

		public boolean has(String key) {
			return backend.state.trusted().mightContain(key);
		}

		public boolean hasRun(String key) {
			boolean[] found = new boolean[1];
			backend.lookUp(runOf(key), found, 0, false);
			return found[0];
		}

		public boolean begin() {
			return backend.tryBegin(next, RemovalCheck.NONE);
		}

		// So few adds are all remembered, and there are no commits to wait for.
		public void replay() {
			backend.replayRecentAdds();
		}

		public boolean commit() {
			return backend.tryCommit(null) && next.equals(backend.serving()) && next.equals(backend.state.trusted());
		}

		private HashRun runOf(String key) {
			HashRun run = new HashRun(1);
			run.add(hasher.hash(key), hasher.upperHalf());
			return run;
		}

	}

	/** One whose rebuild lacks only the last step. */
	public static class AboutToSwap extends Rebuilding {

		public AboutToSwap() {
			add("early");
			begin();
			replay();
		}

	}

	/** The right answers: every step of a rebuild works, and changes no key. */
	public static class ExactSet {

		private final Set<String> keys = new HashSet<>(Set.of("early"));

		public boolean add(String key) {
			return keys.add(key);
		}

		public boolean addRun(String key) {
			return add(key);
		}

		public boolean has(String key) {
			return keys.contains(key);
		}

		public boolean hasRun(String key) {
			return has(key);
		}

		public boolean begin() {
			return true;
		}

		public void replay() {
		}

		public boolean commit() {
			return true;
		}

	}

}
