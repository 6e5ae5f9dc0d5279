package dev.bloomstarter.internal.hash;

/** A seeded hash function. A {@code long} hashes as its eight little-endian bytes do. */
interface Hash {

	long of(long value);

	long of(byte[] bytes);

}
