package dev.bloomstarter.internal.stream;

import java.io.IOException;

/** Another instance has saved, or the journal has changed, during a save or a load. */
final class Overtaken extends IOException {

	private static final long serialVersionUID = 1L;

	Overtaken() {
		super("another instance is saving it, or its journal has changed meanwhile");
	}

}
