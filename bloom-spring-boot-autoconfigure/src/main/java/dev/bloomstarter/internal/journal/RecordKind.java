package dev.bloomstarter.internal.journal;

/**
 * What a record says. Its byte in a file is its ordinal plus one, so that zeros are no
 * record.
 */
public enum RecordKind {

	/** The key of this hash was added. */
	ADD,

	/** An add of it was taken back. */
	REMOVE,

	/**
	 * The adds that follow were made at this time, which stands in the hash's lower half.
	 */
	TIME

}
