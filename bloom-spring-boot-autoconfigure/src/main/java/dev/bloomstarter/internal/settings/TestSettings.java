package dev.bloomstarter.internal.settings;

/**
 * What a test has asked for. It is a bean only in that test's context.
 *
 * @param guardsSkip whether guards trust "absent", as they do in production
 * @param loadSources whether filters are filled from their sources
 */
public record TestSettings(boolean guardsSkip, boolean loadSources) {
}
