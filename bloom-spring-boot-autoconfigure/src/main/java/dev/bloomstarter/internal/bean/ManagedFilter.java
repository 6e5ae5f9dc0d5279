package dev.bloomstarter.internal.bean;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.SourceStatus;
import dev.bloomstarter.Verification;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.engine.LocalFilter;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.feed.ReadTally;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.load.LoadCommands;
import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.HeapRoom;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.core.log.LogMessage;

/** One configured filter: its bean, its status, and the order in which its parts stop. */
final class ManagedFilter implements FilterPart {

	private static final Log logger = LogFactory.getLog(ManagedFilter.class);

	private static final int TICKS_BETWEEN_TEMPLATE_FINDINGS = 60;

	final FilterParts parts;

	final FilterBean bean;

	final Audit audit;

	private final @Nullable LoadCommands commands;

	private final @Nullable SelfCheck selfCheck;

	// In the order in which they start.
	private final List<FilterPart> inOrder;

	private final AtomicReference<List<String>> logged = new AtomicReference<>(List.of());

	// The latest step of stopping, behind which the next one queues.
	private CompletableFuture<?> stopping = CompletableFuture.completedFuture(true);

	private int ticks;

	private boolean running;

	private boolean retired;

	ManagedFilter(FilterParts parts, SharedThreads threads) {
		this.parts = parts;
		bean = beanOf(parts);
		audit = bean.audit;
		Loader loader = parts.loader();
		commands = (loader == null) ? null : new LoadCommands(parts.settings(), parts.state(), loader,
				Objects.requireNonNull(parts.backend().pendingAdds()), threads);
		selfCheck = (loader != null) ? new SelfCheck(this, loader, threads) : null;
		inOrder = present(parts.backend(), parts.saver(), loader, commands, parts.follower(), selfCheck, audit,
				bean.events);
	}

	private static List<FilterPart> present(@Nullable FilterPart... parts) {
		return Stream.of(parts).filter(Objects::nonNull).toList();
	}

	LoadCommands commands(String operation) {
		if (commands == null) {
			throw parts.settings().needsSource(operation);
		}
		return commands;
	}

	Verification verify() {
		if (selfCheck == null) {
			throw parts.settings().needsSource("verified");
		}
		return selfCheck.verify();
	}

	// Where one key was missing, others may be.
	CompletableFuture<Void> resume() {
		Runnable restoreTrust = audit.restorer();
		if (restoreTrust == null) {
			return resumeFromHold();
		}
		if (parts.state().is(BloomFilterState.SUSPENDED)
				|| (commands == null && parts.acceptLoss() != null && phase().reason() != null)) {
			return resumeFromHold().thenRun(restoreTrust);
		}
		return ((commands != null) ? commands.rebuild() : CompletableFuture.<Void>completedFuture(null))
			.thenRun(restoreTrust);
	}

	private CompletableFuture<Void> resumeFromHold() {
		Runnable acceptLoss = parts.acceptLoss();
		if (commands != null || acceptLoss == null) {
			return commands("resumed").resume();
		}
		acceptLoss.run();
		return CompletableFuture.completedFuture(null);
	}

	@Override
	public void awaitOpen() {
		inOrder.forEach(FilterPart::awaitOpen);
		logStart();
	}

	private static FilterBean beanOf(FilterParts parts) {
		return (parts.configured().type() == BloomFilterType.COUNTING) ? new CountingFilterBean(parts)
				: new FilterBean(parts);
	}

	private void logStart() {
		BloomFilterStats stats = bean.stats();
		BigDecimal rate = new BigDecimal(stats.falsePositiveProbability(), new MathContext(3)).stripTrailingZeros();
		LogMessage line = LogMessage
			.of(() -> String.format(Locale.ROOT, "%s: %s, %.2f MB, %,d keys at a false-positive rate of %s, %s, %s",
					bean, FilterSpec.name(stats.type()), stats.memoryBytes() / (double) (1 << 20),
					stats.expectedInsertions(), rate, parts.origin(), phase().state()));
		if (parts.settings().isFromTemplate()) {
			logger.debug(line);
		}
		else {
			logger.info(line);
		}
		findings(stats);
	}

	StateMachine.Phase phase() {
		StateMachine.Phase phase = parts.state().phase();
		Freshness freshness = parts.backend().freshness();
		// Worked out as a lookup does, since a frozen process fires no event.
		String stale = (freshness != null) ? freshness.unreadyReason() : null;
		String doubt = (parts.rules().mismatch() != null) ? parts.rules().mismatch() : stale;
		return (doubt != null && phase.reason() == null) ? new StateMachine.Phase(BloomFilterState.UNAVAILABLE, doubt)
				: phase;
	}

	BloomFilterStatus status() {
		StateMachine.Phase phase = phase();
		Freshness freshness = parts.backend().freshness();
		BloomFilterStats stats = bean.stats();
		Findings findings = findings(stats);
		FilterSpec configured = parts.settings().shape().sizedBySource()
				? parts.configured().withSizing(stats.expectedInsertions(), parts.configured().rate())
				: parts.configured();
		return new FilterStatus(parts.backend().name(), phase.state(), phase.reason(), stats, configured,
				findings.warnings(), findings.problems(), parts.saver().status(), sourceStatus(), bean.calls.totals(),
				bean.unreadyAdds.sum(), (freshness != null) ? freshness.staleness() : null,
				parts.backend().journalStatus());
	}

	private @Nullable SourceStatus sourceStatus() {
		Loader loader = parts.loader();
		SourceSettings source = parts.settings().source();
		if (loader == null || source == null || selfCheck == null) {
			return null;
		}
		ReadTally tally = loader.tally();
		return new SourceReport(loader.status(), source.keys().badLines(), source.keys().migration(), tally.reads(),
				tally.statements(), tally.rows(), tally.time(), selfCheck.lastVerified(), selfCheck.contradictions());
	}

	/** Collects what is amiss, and logs what is new. */
	private Findings findings(BloomFilterStats stats) {
		Findings findings = new Findings();
		inOrder.forEach((part) -> part.report(findings));

		if (stats.isOverCapacity()) {
			findings.warn(
					"It is over capacity, and errs more than twice as often as configured. Raise expected-insertions.");
		}
		List<String> warnings = findings.warnings();
		List<String> known = Objects.requireNonNull(logged.getAndSet(warnings));
		warnings.stream()
			.filter((warning) -> !known.contains(warning))
			.forEach((warning) -> logger.warn(bean + ": " + warning));
		return findings;
	}

	/** Runs a step of stopping in the background, after the steps before it. */
	synchronized CompletableFuture<?> enqueue(Consumer<ManagedFilter> step, Executor threads) {
		stopping = stopping.thenRunAsync(() -> {
			try {
				step.accept(this);
			}
			catch (RuntimeException | Error ex) {
				logger.error(bean + " did not shut down properly: " + Secrets.describe(ex), Secrets.ifHarmless(ex));
			}
		}, threads);
		return stopping;
	}

	/** Starts or stops it as its template is by now, whichever thread comes to say so. */
	synchronized void runWhile(BooleanSupplier wanted) {
		if (!retired && running != wanted.getAsBoolean()) {
			running = !running;
			if (running) {
				start();
			}
			else {
				stop();
			}
		}
	}

	/** Ends it for good without a save, while the application goes on. */
	void retire() {
		synchronized (this) {
			retired = true;
			parts.state().retire();
			stop();
		}
		close(false);
		if (parts.backend() instanceof LocalFilter local) {
			HeapRoom.drop(local.serving(), local.stats().memoryBytes());
		}
	}

	@Override
	public void start() {
		inOrder.forEach(FilterPart::start);
		if (!parts.settings().isFromTemplate()) {
			// The guards are known by now.
			findings(bean.stats());
		}
	}

	@Override
	public void tick() {
		inOrder.forEach(FilterPart::tick);
		// Findings are collected here only for the log, and a template has many filters.
		if (!parts.settings().isFromTemplate() || ++ticks % TICKS_BETWEEN_TEMPLATE_FINDINGS == 0) {
			findings(bean.stats());
		}
	}

	@Override
	public void stop() {
		inReverse(FilterPart::stop);
	}

	@Override
	public void finishStop(boolean save) {
		inReverse((part) -> part.finishStop(save));
	}

	private void inReverse(Consumer<FilterPart> step) {
		for (int i = inOrder.size() - 1; i >= 0; i--) {
			step.accept(inOrder.get(i));
		}
	}

	// The back end refuses writes before the last save.
	@Override
	public void close(boolean save) {
		present(parts.loader(), parts.backend(), parts.saver(), parts.follower()).forEach((part) -> part.close(save));
	}

}
