package dev.bloomstarter.internal.stream;

/**
 * One entry of the stream.
 *
 * @param time in microseconds
 * @param bytes how many the journal had ever taken, with this one
 */
record Entry(long time, long bytes, ChangeBatch changes) {
}
