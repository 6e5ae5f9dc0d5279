package dev.bloomstarter.internal.stream;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.load.Race;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Callers that share round trips must each be served once, and get their own answer. */
@Tag(Race.TAG)
class GroupCommitRaceTests {

	@Test
	void everyRequestIsServedOnceAndInOrder() {
		Race oneKey = Race.given().thread("add 1").thread("add 1").thread("add 1").then("size");
		Race reads = Race.given().thread("add 1", "size").thread("add 2", "size").then("size");
		Race reload = Race.given().thread("add 1").thread("clear").thread("add 2").then("size");
		Race.check(Batching.class, OneByOne.class, 80, oneKey, reads, reload);
	}

	/** Its exchange changes a list that nothing else guards. */
	public static class Batching {

		private final List<Long> entries = new ArrayList<>();

		private final Map<Request, Integer> sizes = new ConcurrentHashMap<>();

		private final GroupCommit commits = new GroupCommit((batch) -> {
			for (Request request : batch) {
				if (request.changes != null) {
					long key = ByteBuffer.wrap(request.changes.bytes).getLong(2);
					request.outcomes[0] = !entries.contains(key);
					entries.add(key);
				}
				sizes.put(request, entries.size());
			}
		});

		public boolean add(String key) {
			Request request = new Request(ChangeBatch.adds(HashRun.of(Long.parseLong(key), 0)), new boolean[1]);
			commits.serve(request);
			return request.outcomes[0];
		}

		public int size() {
			Request request = new Request(null, null);
			commits.serve(request);
			return sizes.get(request);
		}

		public void clear() {
			commits.betweenExchanges(entries::clear);
		}

	}

	public static class OneByOne {

		private final List<String> entries = new ArrayList<>();

		public boolean add(String key) {
			boolean isNew = !entries.contains(key);
			entries.add(key);
			return isNew;
		}

		public int size() {
			return entries.size();
		}

		public void clear() {
			entries.clear();
		}

	}

}
