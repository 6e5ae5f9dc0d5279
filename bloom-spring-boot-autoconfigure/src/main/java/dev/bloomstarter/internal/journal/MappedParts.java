package dev.bloomstarter.internal.journal;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

import org.jspecify.annotations.Nullable;

/**
 * The parts that a run writes. They are mapped, so an append is a copy in memory that
 * outlasts the process at once. They start small and grow, so that a quiet filter takes
 * little disk. One thread appends at a time; this object's lock keeps the changes of the
 * set of files apart.
 */
final class MappedParts {

	private static final int FIRST_PART_BYTES = 16 << 10;

	private static final int GROWTH = 4;

	final int recordSize;

	private final int mostRecords;

	private final long bytesOfSave;

	private final JournalFiles files;

	private final Records records;

	private final NavigableMap<Long, Part> parts = new ConcurrentSkipListMap<>();

	private final AtomicLong end;

	private volatile long mappedEnd;

	// Guarded by this object.
	private int latestRecords;

	// The appender's.
	private @Nullable Part current;

	/** Takes the size of the largest part, and the room to leave on the disk. */
	MappedParts(JournalFiles files, JournalHead head, long partBytes, long bytesOfSave) {
		this.files = files;
		this.bytesOfSave = bytesOfSave;
		this.records = new Records(head);
		this.recordSize = records.size;
		this.mostRecords = (int) (partBytes / recordSize);
		this.end = new AtomicLong(head.forced());
		this.mappedEnd = head.forced();
	}

	/** Returns the index of the next record. */
	long end() {
		return end.get();
	}

	long mappedEnd() {
		return mappedEnd;
	}

	/**
	 * Appends a record for which there is room, and returns whether it has begun a part.
	 */
	boolean append(RecordKind change, long lower, long upper) {
		long index = end.getPlain();
		Part part = current;
		boolean begins = part == null || index == part.end();
		if (part == null || begins) {
			part = Objects.requireNonNull(parts.get(index));
			current = part;
		}
		records.write(index, change, lower, upper, part.mapping().bytes, (int) (index - part.first()) * recordSize);
		end.setRelease(index + 1);
		return begins;
	}

	/**
	 * Has a part ready before the current one is full. Most of a template's filters never
	 * fill their first.
	 */
	synchronized void extend() throws IOException {
		int firstRecords = Math.min(mostRecords, FIRST_PART_BYTES / recordSize);
		if (mappedEnd - end() < ((parts.size() <= 1 && latestRecords <= firstRecords) ? FileJournal.LONGEST_RUN
				: latestRecords)) {
			int count = Math.max(firstRecords, Math.min(mostRecords, GROWTH * latestRecords));
			parts.put(mappedEnd, new Part(mappedEnd, mappedEnd + count,
					files.createPart(mappedEnd, count * recordSize, bytesOfSave)));
			latestRecords = count;
			mappedEnd += count;
		}
	}

	/**
	 * Refuses files that have been deleted: writes to them would go on working, and be
	 * lost.
	 */
	synchronized void checkInPlace() throws IOException {
		for (long first : parts.keySet()) {
			Files.size(files.part(first));
		}
	}

	/** Forces those records, and unmaps the parts that they have filled. */
	void force(long from, long to) throws IOException {
		for (Part part : parts.headMap(to).values()) {
			long start = Math.max(from, part.first());
			long stop = Math.min(to, part.end());
			if (start < stop) {
				part.mapping().force((int) (start - part.first()) * recordSize, (int) (stop - start) * recordSize);
			}
			if (part.end() <= to) {
				part.mapping().close();
			}
		}
	}

	synchronized void deleteBefore(long start) throws IOException {
		for (Part part : List.copyOf(parts.values())) {
			if (part.end() <= start) {
				part.mapping().close();
				parts.remove(part.first());
			}
		}
		files.deleteBefore(start);
	}

	/** Gives up all parts, while nobody may append. */
	synchronized void unmap() throws IOException {
		current = null;
		mappedEnd = end();
		latestRecords = 0;
		for (Part part : parts.values()) {
			part.mapping().close();
		}
		parts.clear();
	}

	/** Likewise, and deletes them. */
	synchronized void startAfresh() throws IOException {
		unmap();
		files.deleteParts();
	}

	private record Part(long first, long end, Mapping mapping) {
	}

}
