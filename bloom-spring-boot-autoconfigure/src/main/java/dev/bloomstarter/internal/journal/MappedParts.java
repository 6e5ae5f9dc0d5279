package dev.bloomstarter.internal.journal;

import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.file.Files;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

import org.jspecify.annotations.Nullable;

/**
 * The parts that a run writes. They are mapped, so an append is a copy in memory that
 * outlasts the process at once. One thread appends at a time; this object's lock keeps
 * the changes of the set of files apart.
 */
final class MappedParts {

	final int recordSize;

	private final int partRecords;

	private final JournalFiles files;

	private final Records records;

	private final NavigableMap<Long, MappedByteBuffer> parts = new ConcurrentSkipListMap<>();

	private final AtomicLong end;

	private volatile long mappedEnd;

	// The appender's.
	private @Nullable MappedByteBuffer current;

	private long currentEnd;

	MappedParts(JournalFiles files, JournalHead head, long partBytes) {
		this.files = files;
		this.records = new Records(head);
		this.recordSize = records.size;
		this.partRecords = (int) (partBytes / recordSize);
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
		MappedByteBuffer part = current;
		boolean begins = part == null || index == currentEnd;
		if (part == null || begins) {
			part = Objects.requireNonNull(parts.get(index));
			current = part;
			currentEnd = index + partRecords;
		}
		records.write(index, change, lower, upper, part, (partRecords - (int) (currentEnd - index)) * recordSize);
		end.setRelease(index + 1);
		return begins;
	}

	/** Has a part ready before the current one is full. */
	synchronized void extend() throws IOException {
		if (mappedEnd - end() < partRecords) {
			parts.put(mappedEnd, files.createPart(mappedEnd, partRecords * recordSize));
			mappedEnd += partRecords;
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

	void force(long from, long to) {
		parts.subMap(from - partRecords, false, to, false).forEach((first, part) -> {
			int offset = (int) Math.max(0, from - first) * recordSize;
			part.force(offset, (int) Math.min(partRecords, to - first) * recordSize - offset);
		});
	}

	synchronized void deleteBefore(long start) throws IOException {
		parts.headMap(start - partRecords, true).clear();
		files.deleteBefore(start);
	}

	/** Gives up all parts, while nobody may append. */
	synchronized void startAfresh() throws IOException {
		parts.clear();
		mappedEnd = end();
		currentEnd = end();
		files.deleteParts();
	}

}
