package dev.bloomstarter.internal.bean;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.lifecycle.FilterParts;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Findings;

/** One configured filter: its bean, its status, and the order in which its parts stop. */
final class ManagedFilter implements FilterPart {

	private static final Log logger = LogFactory.getLog(ManagedFilter.class);

	final FilterParts parts;

	final FilterBean bean;

	ManagedFilter(FilterParts parts) {
		this.parts = parts;
		this.bean = (parts.configured().type() == BloomFilterType.COUNTING) ? new CountingFilterBean(parts)
				: new FilterBean(parts);
		logStart(status());
	}

	private void logStart(BloomFilterStatus status) {
		BloomFilterStats stats = status.stats();
		BigDecimal rate = new BigDecimal(stats.falsePositiveProbability(), new MathContext(3)).stripTrailingZeros();
		logger.info(String.format(Locale.ROOT, "%s: %s, %.2f MB, %,d keys at a false-positive rate of %s, %s, %s", bean,
				FilterSpec.name(stats.type()), stats.memoryBytes() / (double) (1 << 20), stats.expectedInsertions(),
				rate, parts.origin(), status.state()));
		status.warnings().forEach((warning) -> logger.warn(bean + ": " + warning));
	}

	BloomFilterStatus status() {
		StateMachine.Phase phase = parts.state().phase();
		Findings findings = new Findings();
		List.of(parts.snapshots(), parts.backend(), parts.loads()).forEach((part) -> part.report(findings));
		return new FilterStatus(parts.backend().name(), phase.state(), phase.reason(), parts.backend().stats(),
				parts.configured(), findings.warnings(), parts.snapshots().status(), parts.loads().status(),
				bean.calls.totals());
	}

	synchronized void suspend() {
		parts.loads().suspend();
	}

	synchronized CompletableFuture<Void> resume() {
		return parts.loads().resume();
	}

	@Override
	public void start() {
		List.of(parts.backend(), parts.snapshots(), parts.loads()).forEach(FilterPart::start);
	}

	@Override
	public void tick() {
		parts.backend().tick();
	}

	@Override
	public void stop() {
		List.of(parts.loads(), parts.snapshots(), parts.backend()).forEach(FilterPart::stop);
	}

	@Override
	public void finishStop(boolean save) {
		List.of(parts.loads(), parts.snapshots(), parts.backend()).forEach((part) -> part.finishStop(save));
	}

	// The back end refuses writes before the last save.
	@Override
	public void close(boolean save) {
		List.of(parts.loads(), parts.backend(), parts.snapshots()).forEach((part) -> part.close(save));
	}

}
