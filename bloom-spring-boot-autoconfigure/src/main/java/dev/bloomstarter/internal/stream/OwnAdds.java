package dev.bloomstarter.internal.stream;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** This instance's latest adds, which it appends again when Redis may have lost them. */
final class OwnAdds {

	private static final long MAX_BYTES = 8 << 20;

	private static final int OVERHEAD_BYTES = 80;

	private final Deque<Appended> adds = new ArrayDeque<>();

	private long bytes;

	synchronized void remember(ChangeBatch changes, long epoch, long time) {
		Appended appended = new Appended(changes, epoch, time);
		adds.addLast(appended);
		bytes += appended.bytes();
		while (bytes > MAX_BYTES) {
			bytes -= adds.removeFirst().bytes();
		}
	}

	synchronized void forgetBefore(long time) {
		while (!adds.isEmpty() && adds.getFirst().time < time) {
			bytes -= adds.removeFirst().bytes();
		}
	}

	/** Appends those of earlier epochs again, unless Redis is known to have them. */
	void appendAgain(StreamHead head, Consumer<ChangeBatch> append) {
		List<Appended> lost = takeLost(head);
		int from = 0;
		try {
			while (from < lost.size()) {
				List<ChangeBatch> run = new ArrayList<>();
				int keys = 0;
				for (int i = from; i < lost.size() && keys + lost.get(i).changes.size() <= ChangeBatch.MAX_KEYS; i++) {
					keys += lost.get(i).changes.size();
					run.add(lost.get(i).changes);
				}
				append.accept(ChangeBatch.join(run));
				from += run.size();
			}
		}
		finally {
			lost.subList(from, lost.size()).forEach((left) -> remember(left.changes, left.epoch, left.time));
		}
	}

	private synchronized List<Appended> takeLost(StreamHead head) {
		Predicate<Appended> isLost = (each) -> each.epoch != head.epoch() && !head.covers(each.epoch, each.time);
		List<Appended> lost = adds.stream().filter(isLost).toList();
		adds.removeIf(isLost);
		bytes -= lost.stream().mapToLong(Appended::bytes).sum();
		return lost;
	}

	private record Appended(ChangeBatch changes, long epoch, long time) {

		long bytes() {
			return changes.bytes.length + (long) OVERHEAD_BYTES;
		}

	}

}
