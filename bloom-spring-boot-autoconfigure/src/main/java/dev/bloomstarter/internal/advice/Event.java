package dev.bloomstarter.internal.advice;

import org.jspecify.annotations.Nullable;

/** What a {@code @BloomOnce} call decides about: the call, or an element of its batch. */
final class Event {

	final int index;

	/** The call's arguments, with this element in place of each list of a batch. */
	final @Nullable Object[] arguments;

	final @Nullable Object key;

	volatile Verdict verdict = Verdict.RUNS_UNRECORDED;

	Event(int index, @Nullable Object[] arguments, @Nullable Object key) {
		this.index = index;
		this.arguments = arguments;
		this.key = key;
	}

	boolean runs() {
		return verdict == Verdict.NEW || verdict == Verdict.RUNS_UNRECORDED;
	}

	enum Verdict {

		/** It has no key, or a call around this one has the same. */
		RUNS_UNRECORDED,

		NEW,

		REPEAT,

		/**
		 * Only {@code confirm} knew that it is a repeat, so the filter is to learn it.
		 */
		REPEAT_TO_RECORD

	}

}
