package dev.bloomstarter.internal.stream;

import org.jspecify.annotations.Nullable;

/** A caller's changes on their way through the journal, or its wish for a read. */
final class Request {

	final Thread caller = Thread.currentThread();

	/** Is {@code null} for a read. */
	final @Nullable ChangeBatch changes;

	/** Is {@code null} for adds that the copy has had before. */
	final boolean @Nullable [] outcomes;

	// These two are published by the third.
	@Nullable String unreadyReason;

	@Nullable RuntimeException failure;

	volatile boolean done;

	Request(@Nullable ChangeBatch changes, boolean @Nullable [] outcomes) {
		this.changes = changes;
		this.outcomes = outcomes;
	}

	int size() {
		return (changes != null) ? changes.size() : 0;
	}

	boolean isOfOneKindWith(Request other) {
		return (changes == null || other.changes == null) ? changes == null && other.changes == null
				: changes.areRemoves() == other.changes.areRemoves();
	}

}
