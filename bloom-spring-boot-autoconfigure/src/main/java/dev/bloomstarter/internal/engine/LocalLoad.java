package dev.bloomstarter.internal.engine;

import dev.bloomstarter.internal.load.LoadPlan.Read;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.feed.Feed;
import dev.bloomstarter.internal.feed.SourceRead;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.load.LoadPlan;
import dev.bloomstarter.internal.load.LoadTarget;
import dev.bloomstarter.internal.load.Scan;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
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

	private final FilterSpec spec;

	private final LocalFilter filter;

	private final StateMachine state;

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

	public LocalLoad(LocalFilter filter, FilterSpec spec, @Nullable LoadPlan missing, Instant since, Sharing sharing) {
		this.settings = filter.settings;
		this.source = Objects.requireNonNull(filter.settings.source());
		this.spec = spec;
		this.filter = filter;
		this.state = filter.state;
		this.missing = missing;
		this.since = since;
		this.sharing = sharing;
	}

	@Override
	public synchronized void sourceOpened() {
		if (this.settings.isFollowed() && !this.source.keys().canCatchUp()) {
			throw new InvalidSettingException("bloom.filters." + this.settings.name() + ".source.follow",
					"is set, but the source bean cannot list its recent keys",
					"Have it implement IncrementalBloomFilterSource.");
		}
		LoadPlan plan = this.missing;
		if (plan != null && plan.read() == Read.RECENT_IF_POSSIBLE && !this.source.keys().canCatchUp()) {
			this.missing = null;
			this.state.fire(StateMachine.Event.COMPLETE, null);
		}
	}

	@Override
	public void report(Findings findings) {
		String error = this.catchUpError;
		if (error != null && this.state.is(BloomFilterState.READY) && !this.settings.isFollowed()) {
			findings.warn(
					"Its catch-up (source.catch-up-sql or forEachKeySince) fails, so a full scan stands in at every start: "
							+ error);
		}
	}

	@Override
	public boolean needsLoad() {
		return this.missing != null || (this.filter.needsResize() && !this.resizeRefused);
	}

	@Override
	public boolean claim(Scan scan) {
		return this.sharing.receivesAllAdds();
	}

	@Override
	public Load plan(Demand demand, Scan scan) {
		LoadPlan plan = this.missing;
		this.supplying = plan;
		FullScan fullScan = new FullScan(this.filter, this.spec, scan, this.sharing);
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
				&& demand == Demand.REPAIR && this.source.keys().canCatchUp()) {
			scan.begin("is catching up from its source" + (this.source.keepsCursor() ? "" : ", since " + this.since));
			if (catchesUp(scan, () -> catchUp(scan))) {
				return false;
			}
		}
		scan.begin((plan != null) ? "is loading all keys from its source" : "is being rebuilt from its source");
		return true;
	}

	private boolean catchUp(Scan scan) throws Exception {
		HashSink keys = HashSink.into(this.filter.serving());
		try {
			scan.await(() -> this.filter.tryBegin(scan, null));
			boolean complete = this.source.keepsCursor()
					? readFromCursor((reading) -> scan.load(reading, this.spec.hasher(), keys)) : scan.load((sink) -> {
						this.source.keys().readSince(this.since, sink);
						return true;
					}, this.spec.hasher(), keys);
			scan.await(() -> this.filter.tryCommit(scan, this.source.grace(), UnaryOperator.identity()));
			return complete;
		}
		finally {
			this.filter.end(scan);
		}
	}

	/** Returns whether the source could still tell which keys are recent. */
	private boolean readFromCursor(Runner runner) throws Exception {
		String from = Objects.requireNonNullElse(this.filter.provenance().cursor(), "");
		long start = System.nanoTime();
		if (runner.run((sink) -> this.source.keys().catchUp(from, sink)) instanceof Feed.CaughtUp caughtUp) {
			this.filter.advance(from, caughtUp.position(), start);
			return true;
		}
		return false;
	}

	private boolean complete(LoadPlan plan, Demand demand, FullScan fullScan, Scan scan) throws Exception {
		if (!fullScan.complete(demand != Demand.REPAIR || plan.read() == Read.ALL_AFRESH)) {
			return false;
		}
		// The scan may have taken longer than max-staleness. The follower tries again.
		if (this.settings.isFollowed()) {
			catchesUp(scan, () -> readFromCursor(
					(reading) -> scan.run(reading, new SourceRead(this.spec.hasher(), this.filter.committedKeys()))));
		}
		// Or a mistake in it would show only at the next start.
		else if (!this.catchUpTried) {
			catchesUp(scan, () -> scan.run((sink) -> {
				this.source.keys().checkCatchUp(sink);
				return true;
			}, SourceRead.discarding()));
		}
		return true;
	}

	private boolean rebuild(Demand demand, FullScan fullScan) throws Exception {
		try {
			this.resizeRefused = false;
			return fullScan.rebuild(demand != Demand.REBUILD);
		}
		catch (FullScan.NoRoom ex) {
			this.resizeRefused = true;
			throw ex;
		}
	}

	private boolean catchesUp(Scan scan, Callable<Boolean> attempt) {
		this.catchUpTried = true;
		try {
			boolean complete = attempt.call();
			this.catchUpError = null;
			return complete;
		}
		catch (Exception ex) {
			scan.checkNotCancelled();
			this.catchUpError = Secrets.describe(ex);
			return false;
		}
	}

	/** Makes the filter unready until a full scan that begins after this call has ended. */
	public synchronized void scanAgain(String reason) {
		LoadPlan before = this.missing;
		this.missing = new LoadPlan((before != null && before.read() == Read.ALL_AFRESH) ? Read.ALL_AFRESH : Read.ALL,
				reason);
		this.state.fire(StateMachine.Event.FIND_KEYS_MISSING, reason);
	}

	@Override
	public synchronized void conclude(Scan scan, @Nullable String error) {
		boolean current = this.supplying != null && this.supplying.equals(this.missing);
		if (current && error == null && scan.hasBegun()) {
			this.missing = null;
			this.state.fire(StateMachine.Event.COMPLETE, null);
		}
		else if (current && !scan.isCancelled()) {
			this.state.fire(StateMachine.Event.FAIL, "its source failed: " + error);
		}
	}

	// A journal has none of a load's keys, so those who wait for the load also wait for
	// its snapshot.
	@Override
	public void save() {
		if (!this.state.is(BloomFilterState.READY) || !this.filter.saveUnlogged()) {
			this.filter.saver().saveSoon();
		}
	}

	@Override
	public void checkRebuild() {
		if (this.state.is(BloomFilterState.READY)) {
			FullScan.checkRoom(this.filter, this.spec);
		}
	}

	// The note comes first: a suspension that a restart would forget must not seem to
	// work.
	@Override
	public void suspend() {
		if (!note(true, "suspended")) {
			logger.warn(this.settings.label()
					+ " writes no snapshot beside which to note a suspension, so a restart ends it");
		}
		suspended(true);
	}

	@Override
	public boolean isSuspended() {
		return this.state.is(BloomFilterState.SUSPENDED);
	}

	@Override
	public void resume() {
		note(false, "resumed");
		if (!this.sharing.isSuspendedAgain()) {
			suspended(false);
		}
	}

	/** Hears of a suspension or a resume, by this instance or another. */
	public synchronized void suspended(boolean suspended) {
		if (suspended) {
			this.state.suspend();
		}
		else if (isSuspended()) {
			LoadPlan imported = new LoadPlan(Read.ALL_AFRESH, "it was resumed and is being rebuilt from its source");
			this.missing = imported;
			this.state.fire(StateMachine.Event.RESUME, imported.reason());
		}
	}

	private boolean note(boolean suspended, String operation) {
		try {
			return this.sharing.noteSuspended(suspended);
		}
		catch (IOException ex) {
			String reason = Secrets.describe(ex);
			throw new UncheckedIOException(this.settings.label() + " cannot be " + operation + ": " + reason,
					new IOException(reason, Secrets.ifHarmless(ex)));
		}
	}

	private interface Runner {

		Feed.Result run(SourceRead.Reading<Feed.Result> reading) throws Exception;

	}

}
