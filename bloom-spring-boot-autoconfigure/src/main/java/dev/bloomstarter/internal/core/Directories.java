package dev.bloomstarter.internal.core;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Makes changes to a directory outlast a power cut. */
public final class Directories {

	private Directories() {
	}

	public static void force(Path directory) throws IOException {
		// Windows cannot open a directory.
		if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
			try (FileChannel channel = FileChannel.open(directory)) {
				channel.force(true);
			}
		}
	}

}
