package dev.bloomstarter.internal.runtime;

/** The heap has no room for a second filter. */
final class NoRoomException extends IllegalStateException {

	private static final long serialVersionUID = 1L;

	NoRoomException(String message) {
		super(message);
	}

}
