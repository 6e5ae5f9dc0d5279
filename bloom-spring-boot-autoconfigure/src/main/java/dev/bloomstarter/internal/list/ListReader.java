package dev.bloomstarter.internal.list;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

import dev.bloomstarter.internal.support.Secrets;
import org.jspecify.annotations.Nullable;

/** Reads the keys of lists in one format, from bytes that may be packed. */
public final class ListReader {

	private static final int PAGE_START = 1024;

	private final ListFormat format;

	private final Consumer<String> warnings;

	/** Takes where to report a list that seems to need another setting. */
	public ListReader(ListFormat format, Consumer<String> warnings) {
		this.format = format;
		this.warnings = warnings;
	}

	/**
	 * Reads a list, and leaves the stream open. A failure names the list and any line.
	 * @param refusesPage whether to fail if it is an HTML page
	 */
	public void read(String name, InputStream bytes, boolean refusesPage, ListSink keys) throws IOException {
		forEachText(name, bytes, refusesPage, (text) -> {
			if (text.isEmpty() && !keys.acceptsEmptyList()) {
				throw new IOException(
						"it is empty, as after a failed export. If it is meant to have no keys, put a blank line in it.");
			}
			if (format.kind() == ListFormat.Kind.CSV) {
				CsvKeys.read(text, format, keys);
			}
			else {
				LineKeys.read(text, format, keys);
			}
		});
	}

	/** Only reports what a read would warn of. */
	void glance(String name, InputStream bytes) {
		try {
			forEachText(name, bytes, false, (text) -> {
			});
		}
		catch (IOException ignored) {
			// A load will report it.
		}
	}

	private void forEachText(String name, InputStream bytes, boolean refusesPage, Step step) throws IOException {
		try {
			InputStream in = new BufferedInputStream(bytes, 1 << 16);
			if (refusesPage) {
				checkIsNoPage(in);
			}
			Archives.unpack(name, in, (textName, text) -> {
				try {
					step.take(open(textName, text));
				}
				catch (IOException ex) {
					throw failure(textName, ex);
				}
			});
		}
		catch (IOException ex) {
			throw failure(name, ex);
		}
	}

	private static void checkIsNoPage(InputStream in) throws IOException {
		in.mark(PAGE_START);
		if (ShapeHints.isPage(new String(in.readNBytes(PAGE_START), StandardCharsets.UTF_8))) {
			throw new IOException("it is an HTML page, such as a sign-in or an error, and no list."
					+ " Use the address of the raw file.");
		}
		in.reset();
	}

	private CheckedText open(String name, InputStream bytes) throws IOException {
		CheckedText text = new CheckedText(bytes, format.charset());

		boolean byDefault = format.kind() == ListFormat.Kind.LINES && !format.kindChosen();
		String hint = byDefault ? ShapeHints.ofLines(text.head(), format) : null;
		if (hint != null) {
			warnings.accept("Each line of " + name + " is taken for one key, but it looks like " + hint
					+ " If whole lines are the keys, set source.format to lines.");
		}
		return text;
	}

	/** Names the list in a failure, unless that has been done. */
	IOException failure(String name, IOException cause) {
		if (cause instanceof Failure) {
			return cause;
		}
		String place = (cause instanceof BadLine bad) ? " at line " + bad.line : "";
		if (cause.getCause() instanceof CharacterCodingException) {
			return new Failure("The key file " + name + " is not " + format.charset() + " text" + place
					+ ". Save it as " + format.charset()
					+ ", or set source.charset to what it is, such as UTF-16 or windows-1252."
					+ " The name of a packed file must end in .gz or .zip.", null);
		}
		return new Failure("The key file " + name + " cannot be read" + place + ": " + Secrets.describe(cause),
				Secrets.ifHarmless(cause));
	}

	private interface Step {

		void take(CheckedText text) throws IOException;

	}

	private static final class Failure extends IOException {

		private static final long serialVersionUID = 1L;

		Failure(String message, @Nullable Throwable cause) {
			super(message, cause);
		}

	}

}
