package dev.bloomstarter.internal.source;

/** A source has answered, with something that cannot be used. */
public final class SourceException extends IllegalStateException {

	private static final long serialVersionUID = 1L;

	public SourceException(String message) {
		super(message);
	}

}
