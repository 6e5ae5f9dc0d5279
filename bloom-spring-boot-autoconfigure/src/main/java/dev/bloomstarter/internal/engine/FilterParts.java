package dev.bloomstarter.internal.engine;

import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.KeyRules;
import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.support.FilterPart;
import org.jspecify.annotations.Nullable;

/**
 * A configured filter, as a back end has put it together.
 *
 * @param configured the settings, with a prebuilt snapshot's where they are silent
 * @param rules how it compares keys, which may have changed since
 * @param origin where it came from, for the line that it logs at start-up
 * @param stateFile {@code null} unless it saves to a store
 * @param loader {@code null} without a source
 * @param follower keeps it current between loads, from a feed or a journal in Redis
 * @param acceptLoss what {@code resume} does without a source, if anything
 */
public record FilterParts(FilterSettings settings, FilterSpec configured, KeyRules rules, String origin,
		StateMachine state, Backend backend, Saver saver, @Nullable StateFile stateFile, @Nullable Loader loader,
		@Nullable FilterPart follower, @Nullable Runnable acceptLoss) {
}
