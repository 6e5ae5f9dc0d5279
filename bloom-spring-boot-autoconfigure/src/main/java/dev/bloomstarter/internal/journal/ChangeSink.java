package dev.bloomstarter.internal.journal;

/** Takes a journal's records, in order. */
public interface ChangeSink {

	void accept(Change change, long lower, long upper);

}
