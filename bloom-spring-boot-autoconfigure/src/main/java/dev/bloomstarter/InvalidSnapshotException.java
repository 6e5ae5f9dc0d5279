package dev.bloomstarter;

import java.io.IOException;

/** A snapshot was refused. */
public final class InvalidSnapshotException extends IOException {

	private static final long serialVersionUID = 1L;

	private final Reason reason;

	/** Creates a refusal. */
	public InvalidSnapshotException(Reason reason, String message) {
		super(message);
		this.reason = reason;
	}

	/** Returns why the snapshot was refused. */
	public Reason reason() {
		return reason;
	}

	/** Why a snapshot was refused. */
	public enum Reason {

		/** The data is something else. */
		NOT_A_SNAPSHOT,

		/** The data ends too early. */
		TRUNCATED,

		/** A checksum or a field is wrong. */
		CORRUPT,

		/** The version, byte order, type or hash is not known to this release. */
		UNSUPPORTED,

		/** The snapshot is sound, but of another kind of filter than was asked for. */
		MISMATCH,

		/** The filter needs more memory than it may have. */
		TOO_LARGE

	}

}
