package dev.bloomstarter.internal.list;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

import org.springframework.util.StreamUtils;

/** Unpacks a list whose name ends in {@code .gz} or {@code .zip}, as it streams by. */
final class Archives {

	private static final int BUFFER = 1 << 16;

	private Archives() {
	}

	/** Passes on each text with its name, and leaves the stream open. */
	static void unpack(String name, InputStream in, Texts texts) throws IOException {
		String path = name.split("\\?", 2)[0].toLowerCase(Locale.ROOT);
		if (path.endsWith(".zip")) {
			unzip(name, new ZipEnd(StreamUtils.nonClosing(in)), texts);
		}
		else if (path.endsWith(".gz")) {
			try (InputStream unpacked = new GZIPInputStream(StreamUtils.nonClosing(in), BUFFER)) {
				texts.read(name, unpacked);
			}
		}
		else {
			texts.read(name, in);
		}
	}

	private static void unzip(String name, ZipEnd in, Texts texts) throws IOException {
		boolean found = false;
		// Any name can be read in this charset. Those that are marked as UTF-8 still are.
		try (ZipInputStream zip = new ZipInputStream(in, StandardCharsets.ISO_8859_1)) {
			for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
				// Such as the ._ files that macOS adds.
				boolean hidden = entry.getName().startsWith(".", entry.getName().lastIndexOf('/') + 1);
				if (!entry.isDirectory() && !hidden) {
					found = true;
					texts.read(name + " (" + entry.getName().replaceAll("\\p{Cntrl}", "?") + ")", zip);
				}
			}
			in.check();
		}
		if (!found) {
			throw new IOException("it is a zip archive with no file in it.");
		}
	}

	interface Texts {

		void read(String name, InputStream text) throws IOException;

	}

	/**
	 * Looks for the record that ends a zip archive. The JDK takes one that is cut between
	 * two files for whole.
	 */
	private static final class ZipEnd extends FilterInputStream {

		private static final int SIGNATURE = 0x504B0506;

		private static final int LONGEST_REST = 18 + 0xFFFF;

		private int latestBytes;

		private long sinceSignature = LONGEST_REST + 1;

		ZipEnd(InputStream in) {
			super(in);
		}

		@Override
		public int read(byte[] buffer, int offset, int length) throws IOException {
			int count = super.read(buffer, offset, length);
			for (int i = offset; i < offset + count; i++) {
				latestBytes = (latestBytes << Byte.SIZE) | Byte.toUnsignedInt(buffer[i]);
				sinceSignature = (latestBytes == SIGNATURE) ? 0 : sinceSignature + 1;
			}
			return count;
		}

		void check() throws IOException {
			transferTo(OutputStream.nullOutputStream());
			if (sinceSignature > LONGEST_REST) {
				throw new IOException("it is cut short, or is no zip archive.");
			}
		}

	}

}
