package dev.bloomstarter.benchmark;

import org.openjdk.jmh.infra.Blackhole;

/** The timed loops, which make one call for each key. */
final class Loops {

	private Loops() {
	}

	static void lookUp(Contender filter, long[][] batches, Blackhole sink) {
		for (long[] batch : batches) {
			lookUp(filter, batch, sink);
		}
	}

	private static void lookUp(Contender filter, long[] keys, Blackhole sink) {
		for (long key : keys) {
			sink.consume(filter.contains(key));
		}
	}

	static void lookUp(Contender filter, String[][] batches, Blackhole sink) {
		for (String[] batch : batches) {
			lookUp(filter, batch, sink);
		}
	}

	private static void lookUp(Contender filter, String[] keys, Blackhole sink) {
		for (String key : keys) {
			sink.consume(filter.contains(key));
		}
	}

	static void add(Contender filter, long[][] batches, Blackhole sink) {
		for (long[] batch : batches) {
			add(filter, batch, sink);
		}
	}

	private static void add(Contender filter, long[] keys, Blackhole sink) {
		for (long key : keys) {
			sink.consume(filter.add(key));
		}
	}

	static void add(Contender filter, String[][] batches, Blackhole sink) {
		for (String[] batch : batches) {
			add(filter, batch, sink);
		}
	}

	private static void add(Contender filter, String[] keys, Blackhole sink) {
		for (String key : keys) {
			sink.consume(filter.add(key));
		}
	}

}
