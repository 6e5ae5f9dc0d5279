package dev.bloomstarter.internal.stream;

/**
 * How far a copy has followed the journal.
 *
 * @param version the head's, under which the copy was loaded; 0 for none
 * @param number the last entry that it has applied
 * @param time that entry's, in microseconds: the copy has every add until then
 * @param bytes how many the journal had ever taken by then
 * @param addsOnlyUntil the last entry that its snapshot may have held already
 */
record Position(long version, long epoch, long number, long time, long bytes, long addsOnlyUntil) {

	static final Position NOWHERE = new Position(0, 0, 0, 0, 0, 0);

	Position after(Entry entry) {
		return new Position(version, epoch, number + 1, Math.max(time, entry.time()), entry.bytes(), addsOnlyUntil);
	}

	/**
	 * Returns whether the entry that led here is to be applied. A remove is not safe
	 * twice.
	 */
	boolean applies(Entry entry) {
		return !entry.changes().areRemoves() || number > addsOnlyUntil;
	}

	long millis() {
		return time / 1000;
	}

}
