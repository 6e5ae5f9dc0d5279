package dev.bloomstarter.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** A slot's note as bytes. */
final class Notes {

	private static final int MAX_BYTES = 1024;

	private Notes() {
	}

	static String read(InputStream in) throws IOException {
		return new String(in.readNBytes(MAX_BYTES), StandardCharsets.UTF_8).strip();
	}

	static SnapshotSlot.Content content(String note) {
		return (out) -> out.write((note + "\n").getBytes(StandardCharsets.UTF_8));
	}

}
