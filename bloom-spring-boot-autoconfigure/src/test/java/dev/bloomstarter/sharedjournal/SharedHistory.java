package dev.bloomstarter.sharedjournal;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/** What instances were told about shared filters, and whether that kept the promise. */
final class SharedHistory {

	private final Map<String, Queue<Add>> adds = new ConcurrentHashMap<>();

	private final Queue<Absence> absences = new ConcurrentLinkedQueue<>();

	private final Queue<Silence> silences = new ConcurrentLinkedQueue<>();

	private final LongAdder lookups = new LongAdder();

	/** Takes an add that has just returned. */
	void added(String key, int instance, boolean won) {
		adds.computeIfAbsent(key, (any) -> new ConcurrentLinkedQueue<>())
			.add(new Add(instance, System.nanoTime(), won));
	}

	/** Takes an answer that must know every add which had returned by that time. */
	void lookedUp(String key, int instance, long asOf, boolean found) {
		if (adds.containsKey(key)) {
			lookups.increment();
			if (!found) {
				absences.add(new Absence(key, instance, asOf));
			}
		}
	}

	/**
	 * Takes the stated limit: the last adds of an instance that was silent through a
	 * loss.
	 */
	void excuse(int instance, long from, long until) {
		silences.add(new Silence(instance, from, until));
	}

	void verify() {
		assertThat(absences.stream()
			.filter((absence) -> binding(absence.key).anyMatch((add) -> add.returned < absence.asOf))
			.limit(10)).as("wrong absences").isEmpty();
		assertThat(adds.keySet().stream().filter((key) -> binding(key).filter(Add::won).count() > 1).limit(10))
			.as("keys that won twice")
			.isEmpty();
		assertThat(adds.keySet()).as("keys that were raced for")
			.anyMatch((key) -> binding(key).count() > 1 && binding(key).anyMatch(Add::won));
		assertThat(lookups.sum()).isGreaterThan(adds.size());
	}

	private Stream<Add> binding(String key) {
		return adds.get(key)
			.stream()
			.filter((add) -> silences.stream()
				.noneMatch((silence) -> silence.instance == add.instance && add.returned >= silence.from
						&& add.returned <= silence.until));
	}

	@Override
	public String toString() {
		long lost = absences.stream()
			.filter((absence) -> adds.get(absence.key).stream().anyMatch((add) -> add.returned < absence.asOf))
			.map(Absence::key)
			.distinct()
			.count();
		return adds.size() + " keys, " + lookups + " lookups of them, " + lost
				+ " keys absent for too long, the stated limit included";
	}

	private record Add(int instance, long returned, boolean won) {
	}

	private record Absence(String key, int instance, long asOf) {
	}

	private record Silence(int instance, long from, long until) {
	}

}
