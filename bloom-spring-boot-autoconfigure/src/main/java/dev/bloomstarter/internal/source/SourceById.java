package dev.bloomstarter.internal.source;

/** A template's source that gives each of its filters one of its own. */
public interface SourceById {

	KeySource forId(String id);

}
