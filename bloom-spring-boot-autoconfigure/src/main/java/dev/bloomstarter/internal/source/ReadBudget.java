package dev.bloomstarter.internal.source;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The time that the background reads of one data source may take: a tenth of one
 * connection's, of which the self-checks have a hundredth and following has the rest.
 */
public final class ReadBudget {

	private static final double FOLLOWING = 0.09;

	private static final int REST_AFTER_CHECK = 99;

	private final Map<Pace, Double> wanted = new HashMap<>();

	// In the order of their turns.
	private final Set<Object> checkers = new LinkedHashSet<>();

	private long nextCheck = System.nanoTime();

	/**
	 * Returns a filter's share of the time. Those that want no more than an equal share
	 * get that, so one expensive filter costs the others nothing.
	 */
	synchronized double share(Pace filter, double wants) {
		wanted.put(filter, wants);
		double equal = FOLLOWING / wanted.size();
		double modest = wanted.values()
			.stream()
			.filter((share) -> share <= equal)
			.mapToDouble(Double::doubleValue)
			.sum();
		long greedy = wanted.values().stream().filter((share) -> share > equal).count();
		return (wants <= equal) ? equal : (FOLLOWING - modest) / greedy;
	}

	synchronized void leave(Pace filter) {
		wanted.remove(filter);
	}

	/**
	 * Queues a self-check, and returns whether it may begin. It then has to end its turn.
	 */
	public synchronized boolean isTurnOf(Object checker) {
		checkers.add(checker);
		return checkers.iterator().next().equals(checker) && System.nanoTime() - nextCheck >= 0;
	}

	/** Takes a self-check out of the queue, after it has read for that long. */
	public synchronized void endTurn(Object checker, Duration read) {
		checkers.remove(checker);
		if (!read.isZero()) {
			nextCheck = System.nanoTime() + REST_AFTER_CHECK * read.toNanos();
		}
	}

}
