package dev.bloomstarter.internal.engine;

import java.io.IOException;

import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The changes that an optional journal could not take. They are made in memory, and the
 * gap closes with the first save after the journal works again.
 */
final class JournalGap {

	private static final Log logger = LogFactory.getLog(JournalGap.class);

	private final Job marking;

	private volatile @Nullable String cause;

	private volatile boolean widening;

	JournalGap(StateFile stateFile, SharedThreads threads) {
		marking = new Job(threads, threads, () -> {
			try {
				stateFile.setJournalled(cause == null);
			}
			catch (IOException ex) {
				logger.debug("The state file's disk is failing too", ex);
			}
		});
		marking.start();
	}

	/** Returns why changes have been left out since the last save, if any have. */
	@Nullable String cause() {
		return cause;
	}

	/** Returns whether a writer that finds no room goes on at once. */
	boolean isWidening() {
		return widening;
	}

	void open(String obstacle) {
		cause = obstacle;
		widening = true;
		marking.runSoon();
	}

	void stopWidening() {
		widening = false;
	}

	void close() {
		if (cause != null) {
			cause = null;
			marking.runSoon();
		}
	}

}
