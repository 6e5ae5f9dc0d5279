package dev.bloomstarter.benchmark;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.collections4.bloomfilter.EnhancedDoubleHasher;
import org.apache.commons.collections4.bloomfilter.Hasher;
import org.apache.commons.collections4.bloomfilter.SimpleBloomFilter;
import org.fastfilter.bloom.BlockedBloom;

/** Other libraries' filters, each used as its documentation shows. */
final class Peers {

	private Peers() {
	}

	/** Guava's filter takes one type of key. */
	record GuavaNumbers(BloomFilter<Long> filter) implements Contender {

		@Override
		public boolean add(long key) {
			return filter.put(key);
		}

		@Override
		public boolean contains(long key) {
			return filter.mightContain(key);
		}

		@Override
		public long bits() {
			return filter.serializedSize() * Byte.SIZE;
		}

		@Override
		public void save(OutputStream out) throws IOException {
			OutputStream buffered = new BufferedOutputStream(out);
			filter.writeTo(buffered);
			buffered.flush();
		}

		static GuavaNumbers load(Path file) throws IOException {
			try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
				return new GuavaNumbers(BloomFilter.readFrom(in, Funnels.longFunnel()));
			}
		}

	}

	record GuavaIds(BloomFilter<UUID> filter) implements Contender {

		GuavaIds(int keys, double rate) {
			this(BloomFilter.create(
					(id, sink) -> sink.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits()), keys,
					rate));
		}

		@Override
		public boolean add(UUID key) {
			return filter.put(key);
		}

		@Override
		public boolean contains(UUID key) {
			return filter.mightContain(key);
		}

		@Override
		public long bits() {
			return filter.serializedSize() * Byte.SIZE;
		}

	}

	record GuavaText(BloomFilter<CharSequence> filter) implements Contender {

		static GuavaText load(Path file) throws IOException {
			try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
				return new GuavaText(BloomFilter.readFrom(in, Funnels.stringFunnel(StandardCharsets.UTF_8)));
			}
		}

		@Override
		public void save(OutputStream out) throws IOException {
			OutputStream buffered = new BufferedOutputStream(out);
			filter.writeTo(buffered);
			buffered.flush();
		}

		@Override
		public boolean add(String key) {
			return filter.put(key);
		}

		@Override
		public boolean contains(String key) {
			return filter.mightContain(key);
		}

		@Override
		public long bits() {
			return filter.serializedSize() * Byte.SIZE;
		}

	}

	/** Not thread-safe. Its add does not tell whether the key was new. */
	record DataSketches(org.apache.datasketches.filters.bloomfilter.BloomFilter filter) implements Contender {

		@Override
		public boolean add(long key) {
			filter.update(key);
			return true;
		}

		@Override
		public boolean add(String key) {
			filter.update(key);
			return true;
		}

		@Override
		public boolean contains(long key) {
			return filter.query(key);
		}

		@Override
		public boolean contains(String key) {
			return filter.query(key);
		}

		@Override
		public long bits() {
			return filter.getCapacity();
		}

	}

	/** Not thread-safe. It leaves hashing to the caller. */
	record Commons(SimpleBloomFilter filter) implements Contender {

		@Override
		public boolean add(long key) {
			return filter.merge(hash(key));
		}

		@Override
		public boolean add(String key) {
			return filter.merge(hash(key.getBytes(StandardCharsets.UTF_8)));
		}

		@Override
		public boolean contains(long key) {
			return filter.contains(hash(key));
		}

		@Override
		public boolean contains(String key) {
			return filter.contains(hash(key.getBytes(StandardCharsets.UTF_8)));
		}

		@Override
		public long bits() {
			return filter.getShape().getNumberOfBits();
		}

		private static Hasher hash(long key) {
			return hash(ByteBuffer.allocate(Long.BYTES).putLong(key).array());
		}

		private static Hasher hash(byte[] key) {
			long[] halves = MurmurHash3.hash128x64(key);
			return new EnhancedDoubleHasher(halves[0], halves[1]);
		}

	}

	/** Not thread-safe, for numbers only, and sized in bits and not by a rate. */
	record Blocked(BlockedBloom filter) implements Contender {

		private static final int BITS_FOR_ONE_PERCENT = 11;

		// It can only be built from an array of its capacity. This adds the key 0 alone.
		Blocked(int keys) {
			this(BlockedBloom.construct(new long[keys], BITS_FOR_ONE_PERCENT));
		}

		@Override
		public boolean add(long key) {
			filter.add(key);
			return true;
		}

		@Override
		public boolean contains(long key) {
			return filter.mayContain(key);
		}

		@Override
		public long bits() {
			return filter.getBitCount();
		}

	}

}
