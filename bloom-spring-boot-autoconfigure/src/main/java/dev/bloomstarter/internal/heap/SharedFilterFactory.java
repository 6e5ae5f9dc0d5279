package dev.bloomstarter.internal.heap;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.lifecycle.FilterParts;
import dev.bloomstarter.internal.lifecycle.Loads;
import dev.bloomstarter.internal.lifecycle.SourceLoader;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.stream.JournalServer;
import dev.bloomstarter.internal.stream.SharedJournal;
import dev.bloomstarter.internal.support.SharedThreads;

/** Puts a filter on the heap together whose journal is in Redis. */
public final class SharedFilterFactory {

	private SharedFilterFactory() {
	}

	/**
	 * Joins the journal. The filter is safe to use when this returns, though perhaps
	 * unready.
	 */
	public static FilterParts open(FilterSettings settings, JournalServer server, SharedThreads threads) {
		FilterSpec spec = settings.shape().withDefaults();
		SourceSettings source = settings.source();
		// Without a source, its freshness alone says whether it is ready.
		StateMachine state = new StateMachine(settings.label(), (source == null) ? StateMachine.Phase.COMPLETE
				: new StateMachine.Phase(BloomFilterState.LOADING, SharedLoadTarget.UNSCANNED));
		SharedBackend backend = new SharedBackend(settings, state, server, threads);
		SharedJournal journal = backend.journal();
		Loads loads = (source != null) ? scans(settings, source, backend, threads)
				: new Loads.WithoutSource(settings, journal::acceptLoss);
		journal.open();
		return new FilterParts(settings, spec, "shared through a journal in Redis", state, backend, journal, loads);
	}

	private static SourceLoader scans(FilterSettings settings, SourceSettings source, SharedBackend backend,
			SharedThreads threads) {
		SharedLoadTarget target = new SharedLoadTarget(source, settings.shape().withDefaults(), backend);
		SourceLoader loader = new SourceLoader(settings, source, backend.state, target, threads);
		target.wakeWith(loader::wake);
		backend.copy().scanWith(target);
		return loader;
	}

}
