package dev.bloomstarter.internal.engine;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.journal.FileJournal;
import dev.bloomstarter.internal.journal.JournalFiles;
import dev.bloomstarter.internal.journal.JournalHead;
import dev.bloomstarter.internal.journal.JournalReader;
import dev.bloomstarter.internal.load.Race;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.GuardSettings;
import dev.bloomstarter.internal.settings.JournalSettings;
import dev.bloomstarter.internal.settings.ShapeSettings;
import dev.bloomstarter.internal.settings.WhenUnready;
import dev.bloomstarter.internal.snapshot.Checkpoints;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.Saveable;
import dev.bloomstarter.internal.snapshot.StateLine;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.internal.tx.PendingAdds;
import dev.bloomstarter.memory.BloomFilters;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.test.util.ReflectionTestUtils;

/**
 * Adds and lookups that race with the steps of a rebuild must answer as a set does, with
 * a journal and without. The scan finds only the keys that it had to wait for.
 */
@Tag(Race.TAG)
class SwapRaceTests {

	private static final int INTERLEAVINGS = 80;

	@TempDir
	static Path directory;

	@ParameterizedTest
	@ValueSource(classes = { Ready.class, ReadyWithJournal.class })
	void anAddReachesTheNewFilterOrIsWaitedFor(Class<?> subject) {
		Race begin = Race.given().thread("add a").thread("begin").then("commit", "has a", "has never");
		Race wholeRebuild = Race.given().thread("add a").thread("begin", "commit").then("has a", "has never");
		Race twoAddsOfOneKey = Race.given().thread("add a").thread("begin", "add a", "commit").then("has a");
		Race.check(subject, ExactSet.class, INTERLEAVINGS, begin, wholeRebuild, twoAddsOfOneKey);
	}

	@ParameterizedTest
	@ValueSource(classes = { AboutToSwap.class, AboutToSwapWithJournal.class })
	void theSwapLosesAndInventsNoKeyAndEachHasOneWinner(Class<?> subject) {
		Race add = Race.given().thread("add a", "has a").thread("commit").then("has a", "has never");
		Race bulkAdd = Race.given().thread("addRun a").thread("commit").then("hasRun a", "hasRun never");
		Race twoAddsOfOneKey = Race.given().thread("add a").thread("commit", "add a");
		Race lookups = Race.given().thread("has early", "hasRun early", "has never").thread("commit");
		Race.check(subject, ExactSet.class, INTERLEAVINGS, add, bulkAdd, twoAddsOfOneKey, lookups);
	}

	@Test
	void anAddThatRacesASwapAndASaveOutlastsACrash() {
		Race save = Race.given().thread("add a").thread("commit", "save").then("hasAfterACrash a");
		Race noSave = Race.given().thread("add a").thread("commit").then("hasAfterACrash a");
		Race absent = Race.given().thread("add a").thread("commit", "save").then("hasAfterACrash never");
		Race.check(AboutToSwapWithJournal.class, ExactSet.class, INTERLEAVINGS, save, noSave, absent);
	}

	/** A ready filter, with the steps that {@link FullScan} and a save take. */
	public static class Ready {

		private final Rig rig;

		private volatile boolean waits;

		public Ready() {
			this(false);
		}

		Ready(boolean journalled) {
			rig = new Rig(journalled);
			add("early");
			rig.forgetEarlierAdds();
		}

		// As the bean does.
		public boolean add(String key) {
			WriteGate plain = rig.filter.plainGate();
			long lower = rig.hasher.hash(key);
			return (plain != null) ? plain.addAndCount(lower, 0) : rig.filter.add(lower, 0).isNew();
		}

		public boolean addRun(String key) {
			boolean[] isNew = new boolean[1];
			rig.filter.add(rig.runOf(key), isNew);
			return isNew[0];
		}

		public boolean has(String key) {
			return rig.filter.state.trusted().mightContain(key);
		}

		public boolean hasRun(String key) {
			boolean[] found = new boolean[1];
			rig.filter.lookUp(rig.runOf(key), found, 0, false);
			return found[0];
		}

		public boolean begin() {
			boolean begun = rig.filter.swaps().tryBegin(rig, rig.next);
			waits = !rig.filter.pendingAdds().earlierAddsCommitted().getAsBoolean();
			return begun;
		}

		// The row of an add that is waited for is committed by the time of the scan.
		public boolean commit() {
			rig.next.add("early");
			if (waits) {
				rig.next.add("a");
			}
			while (!rig.filter.swaps().tryCommit(rig, Duration.ZERO, UnaryOperator.identity())) {
				Thread.onSpinWait();
			}
			rig.filter.swaps().end(rig);
			return rig.next.equals(rig.filter.serving()) && rig.next.equals(rig.filter.state.trusted());
		}

		public void save() throws IOException {
			Checkpoints.Checkpoint checkpoint = rig.filter.checkpoints().beginSave();
			rig.copy(rig.filter.image());
			checkpoint.copied(Rig.SAVED);
			checkpoint.stored();
		}

		public boolean hasAfterACrash(String key) throws IOException {
			return rig.restore().mightContain(key);
		}

	}

	public static class ReadyWithJournal extends Ready {

		public ReadyWithJournal() {
			super(true);
		}

	}

	/** One whose rebuild lacks only the scan and the last step. */
	public static class AboutToSwap extends Ready {

		public AboutToSwap() {
			begin();
		}

	}

	public static class AboutToSwapWithJournal extends ReadyWithJournal {

		public AboutToSwapWithJournal() {
			begin();
		}

	}

	/** The parts of one filter. Its threads are closed, so only the race touches it. */
	static final class Rig {

		static final String SAVED = "saved";

		private static final ShapeSettings SHAPE = new ShapeSettings(null, null, null, Map.of(), 10L, null, null, null,
				null, false, false, false);

		private final FilterSettings settings = new FilterSettings("test", SHAPE, Long.MAX_VALUE, WhenUnready.MAYBE,
				false, false, new GuardSettings(0, false, false, false), null, null, null, Clock.systemUTC());

		private final FilterSpec spec = SHAPE.withDefaults();

		private final JournalFiles files = new JournalFiles(directory.resolve(UUID.randomUUID().toString()));

		private final ByteArrayOutputStream snapshot = new ByteArrayOutputStream();

		private final PendingAdds pending = PendingAdds.inOneProcess(Duration.ofHours(1));

		final KeyHasher hasher = spec.hasher();

		final HashedBloomFilter next = settings.build(spec);

		final LocalFilter filter;

		Rig(boolean journalled) {
			StateMachine state = new StateMachine(settings.label(), StateMachine.Phase.COMPLETE);
			RestoredFilter empty = RestoredFilter.empty(settings, spec, StateLine.UNKNOWN, null);
			WriteGate gate = new WriteGate(settings, empty.filter(), state, pending);
			// All writers get one stripe of the gate. Closing all would use up the
			// interleavings.
			ReflectionTestUtils.setField(ReflectionTestUtils.getField(gate, "stripes"), "mask", 0);
			SharedThreads threads = new SharedThreads();
			threads.close();
			filter = new LocalFilter(settings, state, empty, gate,
					journalled ? new FileLog(settings, gate,
							new FileJournal(new JournalSettings(Duration.ofHours(1), 1L << 16), files,
									JournalHead.of(false, new byte[88], JournalHead.NO_SNAPSHOT), 0, threads),
							true, null) : new NoLog(gate, HashRun.LENGTH, Checkpoints.NONE),
					pending);
		}

		void forgetEarlierAdds() {
			ReflectionTestUtils.setField(pending, "addedSinceTick", false);
			// Lincheck gives the race a clock that stands just after zero.
			ReflectionTestUtils.setField(pending, "committedAt", 0L);
		}

		HashRun runOf(String key) {
			return HashRun.of(hasher.hash(key), hasher.upperHalf());
		}

		void copy(Saveable.Image image) throws IOException {
			image.content().writeTo(snapshot);
		}

		BloomFilter restore() throws IOException {
			boolean saved = snapshot.size() > 0;
			HashedBloomFilter restored = saved
					? (HashedBloomFilter) BloomFilters.loader().load(new ByteArrayInputStream(snapshot.toByteArray()))
					: settings.build(spec);
			new JournalReader(files).replay(saved ? SAVED : JournalHead.NO_SNAPSHOT,
					(kind, lower, upper) -> restored.addHash(lower, upper));
			return restored;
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

		public boolean commit() {
			return true;
		}

		public void save() {
		}

		public boolean hasAfterACrash(String key) {
			return has(key);
		}

	}

}
