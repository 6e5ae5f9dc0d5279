package dev.bloomstarter.autoconfigure;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

import dev.bloomstarter.internal.snapshot.SnapshotFailure;

/** Names a snapshot that stops start-up and the cures. */
final class SnapshotFailureAnalyzer extends AbstractFailureAnalyzer<SnapshotFailure> {

	@Override
	protected FailureAnalysis analyze(Throwable rootFailure, SnapshotFailure cause) {
		return new FailureAnalysis(cause.problem(), cause.cure(), cause);
	}

}
