package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.source.KeySource;
import org.jspecify.annotations.Nullable;

/** The keys of a list: a file, a download, or the files that a pattern matches. */
public final class TextFileSource implements KeySource {

	final ListLocation location;

	final ListFormat format;

	private final boolean refusesPages;

	private volatile List<String> warnings = List.of();

	/**
	 * Creates a source.
	 * @param unattended whether a local file, too, may be a download that nobody has
	 * looked at
	 */
	public TextFileSource(ListLocation location, ListFormat format, boolean unattended) {
		this.location = location;
		this.format = format;
		this.refusesPages = !location.isLocal() || format.kind() != ListFormat.Kind.LINES
				|| (unattended && !format.kindChosen());
	}

	// By content: images and jars give every file the same time. A download is not made
	// to hold up the start.
	@Override
	public @Nullable String fingerprint() {
		if (!location.isLocal()) {
			return null;
		}
		try {
			return forEachPart(ListReader::glance, () -> false);
		}
		catch (IOException ex) {
			return null;
		}
	}

	@Override
	public String readAll(KeySink sink) throws IOException {
		KeyBatch batch = new KeyBatch(sink);
		AtomicBoolean aborted = new AtomicBoolean();
		sink.onAbort(() -> aborted.set(true));
		String fingerprint = read(batch, aborted::get);
		batch.flush();
		return fingerprint;
	}

	/** As {@link #readAll}, key by key. */
	public String read(ListSink sink) throws IOException {
		return read(sink, () -> false);
	}

	private String read(ListSink sink, BooleanSupplier aborted) throws IOException {
		return forEachPart((reader, name, in) -> reader.read(name, in, refusesPages, sink), aborted);
	}

	@Override
	public List<String> warnings() {
		return warnings;
	}

	/** Returns the fingerprint of all that there was to read. */
	private String forEachPart(Step step, BooleanSupplier aborted) throws IOException {
		List<String> found = new ArrayList<>();
		ListReader reader = new ListReader(format, found::add);
		List<Long> checksums = new ArrayList<>();
		String name = location.name();
		try {
			for (ListLocation.Part part : location.parts()) {
				name = part.name();
				try (CheckedInputStream in = new AbortableStream(part.open(), aborted)) {
					step.take(reader, name, in);
					in.transferTo(OutputStream.nullOutputStream());
					checksums.add(in.getChecksum().getValue());
				}
			}
		}
		catch (IOException ex) {
			throw reader.failure(name, ex);
		}
		// The files of a pattern mostly share their shape.
		warnings = found.stream().limit(3).toList();
		return format.fingerprintOf(checksums);
	}

	/** Ends a read that gives bytes but no keys, which the sink never gets to refuse. */
	private static final class AbortableStream extends CheckedInputStream {

		private final BooleanSupplier aborted;

		AbortableStream(InputStream in, BooleanSupplier aborted) {
			super(in, new CRC32C());
			this.aborted = aborted;
		}

		@Override
		public int read(byte[] buffer, int offset, int length) throws IOException {
			if (aborted.getAsBoolean()) {
				throw new CancellationException("The read was given up");
			}
			return super.read(buffer, offset, length);
		}

	}

	private interface Step {

		void take(ListReader reader, String name, InputStream in) throws IOException;

	}

}
