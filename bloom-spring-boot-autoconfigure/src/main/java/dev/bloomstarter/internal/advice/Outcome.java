package dev.bloomstarter.internal.advice;

/** What the end of a call says about the row of its key. */
enum Outcome {

	FOUND, NOT_FOUND,

	/** Such as an unrelated exception, or a response with status 403. */
	UNKNOWN

}
