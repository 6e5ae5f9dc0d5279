package dev.bloomstarter.cli;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotSlot;

/**
 * The snapshot that a command writes. It is claimed before the work begins and replaced
 * atomically, as an application's is.
 */
final class Output implements Closeable {

	private final Path file;

	private final SnapshotSlot slot;

	Output(Path file) throws IOException {
		this.file = file.toAbsolutePath();
		this.slot = SnapshotFiles.STORE.slot(this.file.toString());
		try {
			checkIsNoOtherFile();
			slot.claim(Duration.ZERO);
		}
		catch (IOException ex) {
			throw unwritable(ex);
		}
	}

	// Otherwise "-o lists/*.txt" would overwrite the first list.
	private void checkIsNoOtherFile() throws IOException {
		if (!Files.exists(file) || Files.isDirectory(file)) {
			return;
		}
		if (!Files.isRegularFile(file)) {
			throw new IOException("it is no regular file");
		}
		try (InputStream in = Files.newInputStream(file)) {
			SnapshotHeader.read(in);
		}
		catch (InvalidSnapshotException ex) {
			if (ex.reason() == InvalidSnapshotException.Reason.NOT_A_SNAPSHOT) {
				throw new IOException("it exists and is no snapshot. Delete it, or give another name");
			}
		}
	}

	Path directory() {
		return Objects.requireNonNull(file.getParent());
	}

	/**
	 * Saves a filter, unless its false-positive rate is over twice its target.
	 * @return a line that describes it
	 */
	String write(BloomFilter filter, String cure) throws IOException {
		BloomFilterStats stats = filter.stats();
		BigDecimal rate = Terminal.rounded(stats.estimatedFalsePositiveProbability());
		if (stats.isOverCapacity()) {
			throw new IOException(String.format(Locale.ROOT,
					"Nothing was written: the filter is for %,d keys, and has so many that its false-positive rate is %s. %s",
					stats.expectedInsertions(), rate, cure));
		}
		try {
			// An application's state file describes the previous snapshot.
			slot.writeNote("");
			slot.write(filter::save);
		}
		catch (IOException ex) {
			throw unwritable(ex);
		}
		return file + ": " + Terminal.size(stats.memoryBytes()) + ", false-positive rate " + rate;
	}

	private IOException unwritable(IOException cause) {
		return new IOException(file + " cannot be written: " + Secrets.describe(cause));
	}

	@Override
	public void close() throws IOException {
		slot.close();
	}

}
