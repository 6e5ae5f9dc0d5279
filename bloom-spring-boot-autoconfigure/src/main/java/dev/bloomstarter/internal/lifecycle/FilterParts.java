package dev.bloomstarter.internal.lifecycle;

import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.Snapshots;

/**
 * A configured filter, as a back end has put it together.
 *
 * @param configured the settings, with a prebuilt snapshot's where they are silent
 * @param origin where it came from, for the line that it logs at start-up
 */
public record FilterParts(FilterSettings settings, FilterSpec configured, String origin, StateMachine state,
		Backend backend, Snapshots snapshots, Loads loads) {
}
