package dev.bloomstarter.internal.lifecycle;

import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.Snapshots;
import dev.bloomstarter.internal.support.FilterPart;

/**
 * A configured filter, as a back end has put it together.
 *
 * @param configured the settings, with a prebuilt snapshot's where they are silent
 * @param origin where it came from, for the line that it logs at start-up
 * @param feed what keeps it current between loads
 */
public record FilterParts(FilterSettings settings, FilterSpec configured, String origin, StateMachine state,
		Backend backend, Snapshots snapshots, Loads loads, FilterPart feed) {

	public FilterParts(FilterSettings settings, FilterSpec configured, String origin, StateMachine state,
			Backend backend, Snapshots snapshots, Loads loads) {
		this(settings, configured, origin, state, backend, snapshots, loads, new FilterPart() {
		});
	}
}
