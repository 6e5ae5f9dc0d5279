package dev.bloomstarter.internal.support;

/** Tells which fields of entities a filter holds the keys of. */
public interface KeyFields {

	/** Stands for an entity's id, whatever its field is called. */
	String ID = "#id";

	/**
	 * Returns whether that field of all of an entity's rows feeds a filter.
	 * @param path the field's name, with dots for one in an embeddable
	 */
	boolean feeds(String filter, Class<?> entity, String path);

}
