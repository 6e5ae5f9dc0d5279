package dev.bloomstarter.internal.http;

import java.io.IOException;

/** The server sent neither the content nor "not found". */
public final class UnexpectedStatus extends IOException {

	private static final long serialVersionUID = 1L;

	private final int status;

	UnexpectedStatus(int status) {
		super("the server answered with status " + status);
		this.status = status;
	}

	public boolean isRefusal() {
		return status >= 400 && status <= 403;
	}

}
