package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.http.HttpBody;
import dev.bloomstarter.internal.source.KeySource;
import org.jspecify.annotations.Nullable;

/** The keys of a list: a file, a download, or the files of a pattern or directory. */
public final class TextFileSource implements KeySource {

	private static final int ALL_RANGES = 1 << 20;

	final ListLocation location;

	final ListFormat format;

	private volatile long badLines;

	private volatile long ranges;

	public TextFileSource(ListLocation location, ListFormat format) {
		this.location = location;
		this.format = format;
	}

	// By content: images and jars give every file the same time. A download is not made
	// to hold up the start, and a file of the wrong shape is left for a load to refuse.
	@Override
	public @Nullable String fingerprint() {
		try {
			return location.isLocal() ? new Pass(null, () -> false, Duration.ZERO, "").run() : null;
		}
		catch (IOException ex) {
			return null;
		}
	}

	@Override
	public String readAll(KeySink sink) throws IOException {
		return readAll(sink, "").fingerprint();
	}

	/** Reads the list, of which a look has found that version. */
	Edition readAll(KeySink sink, String looked) throws IOException {
		KeyBatch batch = new KeyBatch(sink);
		AtomicBoolean aborted = new AtomicBoolean();
		sink.onAbort(() -> aborted.set(true));
		Pass pass = new Pass(batch, aborted::get, sink.timeout(), looked);
		String fingerprint = pass.run();
		batch.flush();
		return new Edition(pass.version, fingerprint);
	}

	/** As {@link #readAll}, key by key. */
	public void read(ListSink sink) throws IOException {
		new Pass(sink, () -> false, Duration.ZERO, "").run();
	}

	@Override
	public long badLines() {
		return badLines;
	}

	@Override
	public List<String> warnings() {
		return (ranges == 0 || ranges >= ALL_RANGES) ? List.of()
				: List.of(location.name() + " has " + ranges + " of the " + ALL_RANGES
						+ " range files, and the hashes of the others are absent. Let the download finish.");
	}

	record Edition(String version, String fingerprint) {
	}

	/** One pass over the files. */
	private final class Pass {

		private final ListReader reader = new ListReader(format, !location.isLocal());

		private final List<Long> checksums = new ArrayList<>();

		private final @Nullable ListSink keys;

		private final BooleanSupplier aborted;

		private final Duration timeout;

		private String version;

		private long rangesRead;

		Pass(@Nullable ListSink keys, BooleanSupplier aborted, Duration timeout, String looked) {
			this.keys = keys;
			this.aborted = aborted;
			this.timeout = timeout;
			this.version = looked;
		}

		/** Returns the fingerprint of all that there was to read. */
		String run() throws IOException {
			try {
				location.forEachPart(format, this::read);
			}
			catch (IOException ex) {
				throw ListFailure.of(location.name(), 0, ex);
			}
			ranges = rangesRead;
			badLines = (keys != null) ? reader.badLines() : badLines;
			return format.fingerprintOf(checksums);
		}

		private void read(ListLocation.Part part) throws IOException {
			try (InputStream content = part.open()) {
				version = HttpBody.versionOf(content, version);
				ListBytes in = new ListBytes(content, aborted, timeout);
				reader.read(part.name(), in, part.file(), keys);
				if (in.read() >= 0) {
					in.transferTo(OutputStream.nullOutputStream());
				}
				long checksum = in.getChecksum().getValue();
				if (format.kind() == ListFormat.Kind.PWNED) {
					// One sum, since these files are many and come in any order.
					String range = PwnedLines.rangeOf(part.name());
					rangesRead += (range != null) ? 1 : 0;
					checksum = checksum * (2L * Objects.hashCode(range) + 1)
							+ (checksums.isEmpty() ? 0 : checksums.remove(0));
				}
				checksums.add(checksum);
			}
			catch (IOException ex) {
				throw ListFailure.of(part.name(), 0, ex);
			}
		}

	}

}
