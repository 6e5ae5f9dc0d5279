package dev.bloomstarter.memory;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.format.SnapshotReader;
import dev.bloomstarter.internal.format.SnapshotWriter;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.hash.Layout;

/** What all types of filter share: turning keys into hashes, and a snapshot's frame. */
abstract class HashedFilter implements HashedBloomFilter {

	final Blueprint blueprint;

	final KeyHasher hasher;

	HashedFilter(Blueprint blueprint) {
		this.blueprint = blueprint;
		this.hasher = blueprint.spec().hasher();
	}

	/** Returns what a save that begins now has to write. */
	abstract Payload payload();

	/** Fills this filter, which is new and not yet shared. */
	abstract void readPayload(SnapshotReader reader) throws IOException;

	@Override
	public void addRun(HashRun run, boolean[] added, int offset) {
		for (int i = 0; i < run.size(); i++) {
			added[offset + i] = addHash(run.lower(i), run.upper(i));
		}
	}

	@Override
	public void containsRun(HashRun run, boolean[] found, int offset) {
		for (int i = 0; i < run.size(); i++) {
			found[offset + i] = containsHash(run.lower(i), run.upper(i));
		}
	}

	@Override
	public boolean add(Object key) {
		return addHash(hasher.hashAny(key), hasher.upperHalf());
	}

	@Override
	public boolean add(long key) {
		return addHash(hasher.hash(key), hasher.upperHalf());
	}

	@Override
	public boolean add(String key) {
		return addHash(hasher.hash(key), hasher.upperHalf());
	}

	@Override
	public boolean mightContain(Object key) {
		return containsHash(hasher.hashAny(key), hasher.upperHalf());
	}

	@Override
	public boolean mightContain(long key) {
		return containsHash(hasher.hash(key), hasher.upperHalf());
	}

	@Override
	public boolean mightContain(String key) {
		return containsHash(hasher.hash(key), hasher.upperHalf());
	}

	@Override
	public final long addAll(Iterable<?> keys) {
		HashRun run = new HashRun(HashRun.LENGTH);
		boolean[] added = new boolean[HashRun.LENGTH];
		long count = 0;
		for (Iterator<?> iterator = keys.iterator(); run.fill(hasher, iterator);) {
			count += addAndCount(run, added);
		}
		return count;
	}

	@Override
	public final long addAll(long[] keys) {
		HashRun run = new HashRun(Math.min(keys.length, HashRun.LENGTH));
		boolean[] added = new boolean[HashRun.LENGTH];
		long count = 0;
		for (int from = 0; run.fill(hasher, keys, from); from += run.size()) {
			count += addAndCount(run, added);
		}
		return count;
	}

	private int addAndCount(HashRun run, boolean[] added) {
		addRun(run, added, 0);
		int count = 0;
		for (int i = 0; i < run.size(); i++) {
			count += added[i] ? 1 : 0;
		}
		return count;
	}

	@Override
	public final boolean[] addEach(List<?> keys) {
		keys.forEach(KeyHasher::check);
		HashRun run = new HashRun(Math.min(keys.size(), HashRun.LENGTH));
		boolean[] added = new boolean[keys.size()];
		Iterator<?> iterator = keys.iterator();
		for (int from = 0; run.fill(hasher, iterator); from += run.size()) {
			addRun(run, added, from);
		}
		return added;
	}

	@Override
	public final boolean[] addEach(long[] keys) {
		HashRun run = new HashRun(Math.min(keys.length, HashRun.LENGTH));
		boolean[] added = new boolean[keys.length];
		for (int from = 0; run.fill(hasher, keys, from); from += run.size()) {
			addRun(run, added, from);
		}
		return added;
	}

	@Override
	public final boolean[] mightContainEach(List<?> keys) {
		HashRun run = new HashRun(Math.min(keys.size(), HashRun.LENGTH));
		boolean[] found = new boolean[keys.size()];
		Iterator<?> iterator = keys.iterator();
		for (int from = 0; run.fill(hasher, iterator); from += run.size()) {
			containsRun(run, found, from);
		}
		return found;
	}

	@Override
	public final boolean[] mightContainEach(long[] keys) {
		HashRun run = new HashRun(Math.min(keys.length, HashRun.LENGTH));
		boolean[] found = new boolean[keys.length];
		for (int from = 0; run.fill(hasher, keys, from); from += run.size()) {
			containsRun(run, found, from);
		}
		return found;
	}

	@Override
	public void merge(BloomFilter other) {
		throw new UnsupportedOperationException("Only standard and counting filters can be merged, not a " + this);
	}

	@Override
	public void intersect(BloomFilter other) {
		throw new UnsupportedOperationException("Only standard filters can be intersected, not a " + this);
	}

	@Override
	public final SavedSnapshot save(OutputStream out) throws IOException {
		// The time comes first: whatever was added before it must be in the payload.
		Instant now = Instant.ofEpochMilli(blueprint.clock().millis());
		Payload payload = payload();
		Layout layout = blueprint.layout();
		SnapshotWriter writer = new SnapshotWriter(out,
				new SnapshotHeader(blueprint.spec(), layout.segments(), layout.rows(), layout.rowWords(),
						payload.parts(), payload.cellBytes() + blueprint.kind().bookkeepingBytes(payload.parts()),
						now));
		payload.content().writeTo(writer);
		return writer.finish();
	}

	@Override
	public final String toString() {
		return blueprint.spec().toString();
	}

	record Payload(int parts, long cellBytes, Content content) {
	}

	interface Content {

		void writeTo(SnapshotWriter writer) throws IOException;

	}

}
