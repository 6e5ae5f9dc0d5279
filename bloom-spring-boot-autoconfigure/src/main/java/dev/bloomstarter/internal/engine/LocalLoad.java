package dev.bloomstarter.internal.engine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.feed.Feed;
import dev.bloomstarter.internal.feed.SourceRead;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.hash.KeyRules;
import dev.bloomstarter.internal.load.LoadPlan;
import dev.bloomstarter.internal.load.LoadPlan.Read;
import dev.bloomstarter.internal.load.LoadTarget;
import dev.bloomstarter.internal.load.Scan;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Secrets;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Loads a {@link LocalFilter} from its source, and moves its state accordingly. */
public final class LocalLoad implements LoadTarget {

	private static final Log logger = LogFactory.getLog(LocalLoad.class);

	private final FilterSettings settings;

	private final SourceSettings source;

	private final KeyRules rules;

	private final NextFilter next;

	private final LocalFilter filter;

	private final StateMachine state;

	private final Saver saver;

	private final Sharing sharing;

	// From when a catch-up without a cursor reads.
	private final Instant since;

	// Changed under this object's lock, together with the state.
	private volatile @Nullable LoadPlan missing;

	// What the current load supplies. A resume may have replaced it by the load's end.
	private @Nullable LoadPlan supplying;

	// A resize that has no room is not tried again by itself.
	private volatile boolean resizeRefused;

	private boolean catchUpTried;

	private volatile @Nullable String catchUpError;

	public LocalLoad(LocalFilter filter, FilterSpec spec, KeyRules rules, @Nullable LoadPlan missing, Instant since,
			Saver saver, Sharing sharing) {
		this.saver = saver;
		settings = filter.settings;
		source = Objects.requireNonNull(filter.settings.source());
		this.rules = rules;
		this.next = new NextFilter(filter, spec, rules);
		this.filter = filter;
		state = filter.state;
		this.missing = missing;
		this.since = since;
		this.sharing = sharing;
	}

	@Override
	public synchronized void sourceOpened() {
		if (settings.isFollowed() && !source.keys().canCatchUp()) {
			throw new InvalidSettingException("bloom.filters." + settings.name() + ".source.follow",
					"is set, but the source bean cannot list its recent keys",
					"Have it implement IncrementalBloomFilterSource.");
		}
		LoadPlan plan = missing;
		if (plan != null && plan.read() == Read.RECENT_IF_POSSIBLE && !source.keys().canCatchUp()) {
			missing = null;
			state.fire(StateMachine.Event.COMPLETE, null);
		}
	}

	@Override
	public void report(Findings findings) {
		String error = catchUpError;
		if (error != null && state.is(BloomFilterState.READY) && !settings.isFollowed()) {
			findings.warn(
					"Its catch-up (source.catch-up-sql or forEachKeySince) fails, so a full scan stands in at every start: "
							+ error);
		}
	}

	@Override
	public boolean needsLoad() {
		return missing != null || (filter.swaps().needsResize() && !resizeRefused);
	}

	@Override
	public boolean claim(Scan scan) {
		return sharing.receivesAllAdds();
	}

	@Override
	public Load plan(Demand demand, Scan scan) {
		LoadPlan plan = missing;
		supplying = plan;
		FullScan fullScan = new FullScan(filter, next, scan, sharing);
		return new Load() {

			private boolean planned;

			@Override
			public boolean proceed() throws Exception {
				if (!this.planned && !needsFullScan(plan, demand, scan)) {
					return true;
				}
				this.planned = true;
				return (plan != null) ? complete(plan, demand, fullScan, scan) : rebuild(demand, fullScan);
			}

			@Override
			public void end() {
				fullScan.end();
			}

		};
	}

	/** Tries a catch-up where one will do. */
	private boolean needsFullScan(@Nullable LoadPlan plan, Demand demand, Scan scan) {
		if (plan == null && demand == Demand.REPAIR && !needsLoad()) {
			return false;
		}
		if (plan != null && (plan.read() == Read.RECENT || plan.read() == Read.RECENT_IF_POSSIBLE)
				&& demand == Demand.REPAIR && source.keys().canCatchUp()) {
			scan.begin("is catching up from its source" + (source.keepsCursor() ? "" : ", since " + since));
			if (catchesUp(scan, () -> catchUp(scan))) {
				return false;
			}
		}
		scan.begin((plan != null) ? "is loading all keys from its source" : "is being rebuilt from its source");
		return true;
	}

	private boolean catchUp(Scan scan) throws Exception {
		HashSink keys = HashSink.into(filter.serving());
		try {
			scan.await(() -> filter.swaps().tryBegin(scan, null));
			boolean complete = source.keepsCursor()
					? readFromCursor((reading) -> scan.load(reading, rules.hasher(), keys)) : scan.load((sink) -> {
						source.keys().readSince(since, sink);
						return true;
					}, rules.hasher(), keys);
			scan.await(() -> filter.swaps().tryCommit(scan, source.grace(), UnaryOperator.identity()));
			return complete;
		}
		finally {
			filter.swaps().end(scan);
		}
	}

	/** Returns whether the source could still tell which keys are recent. */
	private boolean readFromCursor(Runner runner) throws Exception {
		String from = Objects.requireNonNullElse(filter.swaps().provenance().cursor(), "");
		long start = System.nanoTime();
		if (runner.run((sink) -> source.keys().catchUp(from, sink)) instanceof Feed.CaughtUp caughtUp) {
			filter.advance(from, caughtUp.position(), start);
			return true;
		}
		return false;
	}

	private boolean complete(LoadPlan plan, Demand demand, FullScan fullScan, Scan scan) throws Exception {
		if (!fullScan.complete(demand != Demand.REPAIR || plan.read() == Read.ALL_AFRESH)) {
			return false;
		}
		// The scan may have taken longer than max-staleness. The follower tries again.
		if (settings.isFollowed()) {
			if (source.keys().listsRecentKeysFrom(String.valueOf(filter.swaps().provenance().cursor()))) {
				catchesUp(scan, () -> readFromCursor(
						(reading) -> scan.run(reading, new SourceRead(rules.hasher(), filter.committedKeys()))));
			}
		}
		// Or a mistake in it would show only at the next start.
		else if (!catchUpTried) {
			catchesUp(scan, () -> scan.run((sink) -> {
				source.keys().checkCatchUp(sink);
				return true;
			}, SourceRead.discarding()));
		}
		return true;
	}

	private boolean rebuild(Demand demand, FullScan fullScan) throws Exception {
		try {
			resizeRefused = false;
			return fullScan.rebuild(demand != Demand.REBUILD);
		}
		catch (FullScan.NoRoom ex) {
			resizeRefused = true;
			throw ex;
		}
	}

	private boolean catchesUp(Scan scan, Callable<Boolean> attempt) {
		catchUpTried = true;
		try {
			boolean complete = attempt.call();
			catchUpError = null;
			return complete;
		}
		catch (Exception ex) {
			scan.checkNotCancelled();
			catchUpError = Secrets.describe(ex);
			return false;
		}
	}

	/**
	 * Makes the filter unready until a full scan that begins after this call has ended.
	 */
	public synchronized void scanAgain(String reason) {
		LoadPlan before = missing;
		missing = new LoadPlan((before != null && before.read() == Read.ALL_AFRESH) ? Read.ALL_AFRESH : Read.ALL,
				reason);
		state.fire(StateMachine.Event.FIND_KEYS_MISSING, reason);
	}

	@Override
	public synchronized void refold(Set<Fold> folds) {
		scanAgain("it is loading all keys, to compare them as its column does");
		rules.refold(folds);
	}

	@Override
	public synchronized void conclude(Scan scan, @Nullable String error) {
		boolean current = supplying != null && supplying.equals(missing);
		if (current && error == null && scan.hasBegun()) {
			missing = null;
			state.fire(StateMachine.Event.COMPLETE, null);
		}
		else if (current && !scan.isCancelled()) {
			state.fire(StateMachine.Event.FAIL, "its source failed: " + error);
		}
	}

	// A journal has none of a load's keys, so those who wait for the load also wait for
	// its snapshot.
	@Override
	public void save() {
		if (!state.is(BloomFilterState.READY) || !filter.saveUnlogged()) {
			saver.saveSoon();
		}
	}

	@Override
	public void checkRebuild() {
		if (state.is(BloomFilterState.READY)) {
			FullScan.checkRoom(filter, next.spec());
		}
	}

	// The note comes first: a suspension that a restart would forget must not seem to
	// work.
	@Override
	public void suspend() {
		if (!note(true, "suspended")) {
			logger
				.warn(settings.label() + " writes no snapshot beside which to note a suspension, so a restart ends it");
		}
		suspended(true);
	}

	@Override
	public boolean isSuspended() {
		return state.is(BloomFilterState.SUSPENDED);
	}

	@Override
	public void resume() {
		note(false, "resumed");
		if (!sharing.isSuspendedAgain()) {
			suspended(false);
		}
	}

	/** Hears of a suspension or a resume, by this instance or another. */
	public synchronized void suspended(boolean suspended) {
		if (suspended) {
			state.suspend();
		}
		else if (isSuspended()) {
			LoadPlan imported = new LoadPlan(Read.ALL_AFRESH, "it was resumed and is being rebuilt from its source");
			missing = imported;
			state.fire(StateMachine.Event.RESUME, imported.reason());
		}
	}

	private boolean note(boolean suspended, String operation) {
		try {
			return sharing.noteSuspended(suspended);
		}
		catch (IOException ex) {
			String reason = Secrets.describe(ex);
			throw new UncheckedIOException(settings.label() + " cannot be " + operation + ": " + reason,
					new IOException(reason, Secrets.ifHarmless(ex)));
		}
	}

	private interface Runner {

		Feed.Result run(SourceRead.Reading<Feed.Result> reading) throws Exception;

	}

}
