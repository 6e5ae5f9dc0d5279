package dev.bloomstarter.internal.journal;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;

/**
 * Reads the journal that an earlier run has left. It changes no file until all of it has
 * been found sound.
 */
public final class JournalReader {

	private static final int BUFFER_RECORDS = 4096;

	private final JournalFiles files;

	private final JournalHead head;

	private final Records records;

	public JournalReader(JournalFiles files) throws IOException {
		if (!Files.exists(files.head())) {
			throw new InvalidJournalException(files.head() + " is missing");
		}
		this.files = files;
		this.head = JournalHead.read(files.head());
		this.records = new Records(head);
	}

	public byte[] description() {
		return head.description();
	}

	/**
	 * Passes on the records that a snapshot lacks, and cuts off a damaged tail.
	 * @return the head to go on with, which is forced up to the last whole record
	 */
	public JournalHead replay(String snapshot, RecordSink sink) throws IOException {
		JournalHead.Base base = head.bases()
			.stream()
			.filter((each) -> each.snapshot().equals(snapshot))
			.findFirst()
			.orElseThrow(() -> new InvalidJournalException(files.head() + (snapshot.equals(JournalHead.NO_SNAPSHOT)
					? " continues a snapshot that is missing" : " is the journal of another snapshot")));
		NavigableMap<Long, Path> parts = files.parts();
		// An add may be applied twice. A remove that the snapshot has already would take
		// another key's count.
		RecordSink overlapping = (change, lower, upper) -> {
			if (change != RecordKind.REMOVE) {
				sink.accept(change, lower, upper);
			}
		};
		long end = read(parts, base.start(), base.overlapEnd(), overlapping);
		end = (end < base.overlapEnd()) ? end : read(parts, end, Long.MAX_VALUE, sink);
		if (end < head.forced()) {
			throw damage(parts, end);
		}
		files.endAt(end, records.size);
		JournalHead next = head.continuing(base).forcedTo(end);
		files.writeHead(next, true);
		files.deleteBefore(base.start());
		return next;
	}

	/** Returns the index of the first record that it has not passed on. */
	private long read(NavigableMap<Long, Path> parts, long from, long to, RecordSink sink) throws IOException {
		long index = from;
		while (index < to && parts.floorEntry(index) != null) {
			long reached = read(parts.floorEntry(index), index, to, sink);
			if (reached == index) {
				break;
			}
			index = reached;
		}
		return index;
	}

	private long read(Map.Entry<Long, Path> part, long from, long to, RecordSink sink) throws IOException {
		long index = from;
		byte[] buffer = new byte[BUFFER_RECORDS * records.size];
		try (InputStream in = new FileInputStream(part.getValue().toFile())) {
			long skipped = (from - part.getKey()) * records.size;
			int length = (in.skip(skipped) == skipped) ? in.readNBytes(buffer, 0, buffer.length) : 0;
			for (; length > 0; length = in.readNBytes(buffer, 0, buffer.length)) {
				for (int offset = 0; offset + records.size <= length; offset += records.size) {
					if (index == to || !records.read(index, buffer, offset, sink)) {
						return index;
					}
					index++;
				}
			}
		}
		return index;
	}

	private InvalidJournalException damage(NavigableMap<Long, Path> parts, long index) throws IOException {
		Map.Entry<Long, Path> part = parts.floorEntry(index);
		long offset = (part != null) ? (index - part.getKey()) * records.size : 0;
		String lost = ", and records up to number " + head.forced() + " had been forced to disk";
		if (part == null) {
			return new InvalidJournalException(
					"the part of " + files.head() + " with record " + index + " is missing" + lost);
		}
		return new InvalidJournalException((offset + records.size <= Files.size(part.getValue()))
				? part.getValue() + " is damaged at byte " + offset + lost
				: part.getValue() + " is cut short, or " + files.part(index).getFileName() + " is missing" + lost);
	}

}
