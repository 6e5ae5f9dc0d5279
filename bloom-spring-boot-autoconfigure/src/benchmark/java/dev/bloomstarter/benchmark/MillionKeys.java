package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.util.stream.LongStream;

import org.openjdk.jmh.annotations.Param;

/** A filter for a million keys, whose accuracy is measured once the timing is over. */
public abstract class MillionKeys extends Timing {

	@Param("0.01")
	public double rate;

	@Param("false")
	public boolean text;

	Contender filter;

	long[][] numbers;

	String[][] emails;

	void useKeys(LongStream indexes) {
		if (text) {
			emails = Keys.emailBatches(indexes);
		}
		else {
			numbers = Keys.numberBatches(indexes);
		}
	}

	// Before the application stops, after which a followed filter is not ready.
	@Override
	public void finish() throws IOException {
		if (Figures.wantsAccuracy()) {
			Figures.recordAccuracy(filter, Keys.MILLION, rate, text);
		}
		super.finish();
	}

}
