package dev.bloomstarter.internal.source;

import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;

import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotSlot;
import dev.bloomstarter.store.StoredSnapshot;
import org.jspecify.annotations.Nullable;

/** A text file with one key a line, which is gzipped if its name ends in {@code .gz}. */
public final class TextFileSource implements KeySource {

	/** The most characters in a line. */
	static final int MAX_LINE_LENGTH = 65_536;

	private static final int BATCH = 256;

	private static final int BUFFER = 1 << 16;

	private static final char BYTE_ORDER_MARK = '\uFEFF';

	private final SnapshotSlot file;

	private final String name;

	private final Charset charset;

	private final boolean trim;

	private final boolean local;

	public TextFileSource(SnapshotSlot file, String location, Charset charset, boolean trim) {
		this.file = file;
		this.name = Secrets.mask(file.canonicalLocation().orElse(location));
		this.charset = charset;
		this.trim = trim;
		this.local = file.canonicalLocation().isPresent() || location.startsWith("classpath:");
	}

	// By content: images and jars give every file the same time. A download is not made
	// to
	// hold up the start.
	@Override
	public @Nullable String fingerprint() {
		if (!local) {
			return null;
		}
		try (CheckedInputStream in = content()) {
			return fingerprint(in);
		}
		catch (IOException ex) {
			return null;
		}
	}

	private String fingerprint(CheckedInputStream in) throws IOException {
		in.transferTo(OutputStream.nullOutputStream());
		return KeySource.fingerprintOf("file", charset, trim, in.getChecksum().getValue());
	}

	private CheckedInputStream content() throws IOException {
		StoredSnapshot stored = file.read()
			.orElseThrow(() -> new IOException("it does not exist. Correct source.location."));
		return new CheckedInputStream(stored.content(), new CRC32C());
	}

	@Override
	public String readAll(KeySink sink) throws IOException {
		long lines = 0;
		try (CheckedInputStream content = content(); BufferedReader reader = open(content)) {
			List<String> batch = new ArrayList<>(BATCH);
			for (String line = reader.readLine(); line != null; line = reader.readLine()) {
				lines++;
				String key = key(line);
				if (!key.isEmpty() && batch.add(key) && batch.size() == BATCH) {
					sink.acceptAll(batch);
					batch.clear();
				}
			}
			if (lines == 0) {
				throw new IOException(
						"it is empty, as after a failed export. If it is meant to have no keys, put a blank line in it.");
			}
			sink.acceptAll(batch);
			return fingerprint(content);
		}
		catch (CharacterCodingException ex) {
			throw new IOException(
					"The key file " + name + " is not " + charset + " text" + after(lines) + ". Save it as " + charset
							+ ", or set source.charset to what it is, such as UTF-16 or windows-1252."
							+ " The name of a gzipped file must end in .gz.");
		}
		catch (IOException ex) {
			throw new IOException(
					"The key file " + name + " cannot be read" + after(lines) + ": " + Secrets.describe(ex),
					Secrets.ifHarmless(ex));
		}
	}

	private BufferedReader open(InputStream in) throws IOException {
		boolean gzipped = name.split("\\?", 2)[0].toLowerCase(Locale.ROOT).endsWith(".gz");
		// A decoder of one's own reports bad bytes, where the reader's would replace
		// them.
		return new BufferedReader(
				new CheckedText(
						new InputStreamReader(gzipped ? new GZIPInputStream(in, BUFFER) : in, charset.newDecoder())),
				BUFFER);
	}

	// On any line, since files that were joined keep their marks.
	private String key(String line) {
		String key = (!line.isEmpty() && line.charAt(0) == BYTE_ORDER_MARK) ? line.substring(1) : line;
		return trim ? key.strip() : key;
	}

	private static String after(long lines) {
		return (lines > 0) ? " somewhere after line " + lines : "";
	}

	/**
	 * Refuses a line before it can fill the heap, and the zeros of UTF-16 read as UTF-8.
	 */
	private static final class CheckedText extends FilterReader {

		private int lineLength;

		CheckedText(Reader in) {
			super(in);
		}

		@Override
		public int read(char[] buffer, int offset, int length) throws IOException {
			// No line that lies within one read is too long, which leaves its two ends.
			int count = super.read(buffer, offset, Math.min(length, MAX_LINE_LENGTH));
			// A string's searches are much faster than a loop over the characters.
			String text = new String(buffer, offset, Math.max(count, 0));
			if (text.indexOf(0) >= 0) {
				throw new CharacterCodingException();
			}
			int firstEnd = 0;
			while (firstEnd < count && !isLineEnd(text.charAt(firstEnd))) {
				firstEnd++;
			}
			lineLength += firstEnd;
			check(lineLength);
			if (firstEnd < count) {
				lineLength = 0;
				while (!isLineEnd(text.charAt(count - 1 - lineLength))) {
					lineLength++;
				}
			}
			return count;
		}

		private static boolean isLineEnd(char next) {
			return next == '\n' || next == '\r';
		}

		private static void check(int lineLength) throws IOException {
			if (lineLength > MAX_LINE_LENGTH) {
				throw new IOException(
						"a line is longer than " + MAX_LINE_LENGTH + " characters. Put one key on each line.");
			}
		}

	}

}
