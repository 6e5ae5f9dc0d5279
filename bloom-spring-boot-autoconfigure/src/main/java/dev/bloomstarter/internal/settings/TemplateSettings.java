package dev.bloomstarter.internal.settings;

import java.util.function.Function;

/**
 * One template's settings, resolved.
 *
 * @param common as a filter's, under the template's name and at a place that no id has
 * @param byId gives the settings of one filter, without I/O
 */
public record TemplateSettings(FilterSettings common, int maxFilters, Function<String, FilterSettings> byId) {

	/** Finds the beans that its filters' sources share. */
	public void openSource() {
		SourceSettings source = common.source();
		if (source != null) {
			source.keys().open();
		}
	}

	/** Returns the size of a new filter; 0 if only a prebuilt snapshot can tell. */
	public long bytesEach() {
		SnapshotSettings snapshot = common.snapshot();
		return (snapshot != null && snapshot.readOnly()) ? 0 : common.bytesFor(common.shape().withDefaults());
	}

}
