package dev.bloomstarter.internal.support;

import java.util.Set;

/** Tells the settings which filters a {@code @BloomOnce} names. */
public interface EventFilters {

	Set<String> names();

}
