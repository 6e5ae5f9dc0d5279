package dev.bloomstarter.internal.journal;

/** Takes a journal's records, in order. */
public interface RecordSink {

	void accept(RecordKind change, long lower, long upper);

}
