package dev.bloomstarter.internal.advice;

import java.util.function.BooleanSupplier;

import dev.bloomstarter.internal.bean.Trust;
import org.jspecify.annotations.Nullable;

/** The standing of one guarded method. */
final class Guard {

	private final String label;

	private volatile BooleanSupplier matchesKeyField = () -> false;

	private volatile boolean provenRight;

	private volatile boolean called;

	Guard(String label) {
		this.label = label;
	}

	String label() {
		return label;
	}

	void noteCall() {
		if (!called) {
			called = true;
		}
	}

	boolean wasCalled() {
		return called;
	}

	/** Takes what says whether its query is known to compare the filter's own column. */
	void exemptIf(BooleanSupplier matches) {
		matchesKeyField = matches;
	}

	/** Returns whether it has yet to show that its keys are those of the filter. */
	boolean isOnProbation(Trust trust) {
		if (provenRight || trust.auditRate() == 0) {
			return false;
		}
		if (matchesKeyField.getAsBoolean()) {
			provenRight = true;
		}
		return !provenRight;
	}

	/** Hears that its method has found a row whose key the filter has. */
	void pass() {
		provenRight = true;
	}

	/** Returns a sentence on why it skips nothing, if so. */
	@Nullable String whyPassing(NamedFilter named) {
		Trust trust = named.trust();
		if (!named.isReady()) {
			return label + " skips nothing while its filter is not ready.";
		}
		if (trust.proof() == Trust.Proof.NONE) {
			return label + " skips nothing: " + trust.lackOfProof() + ".";
		}
		return isOnProbation(trust)
				? label + " is on probation until it has found a row whose key the filter has. audit.rate: 0 ends that."
				: null;
	}

}
