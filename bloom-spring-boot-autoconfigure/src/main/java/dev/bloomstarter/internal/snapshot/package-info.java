/**
 * Restores and saves a filter, and keeps the state file. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.snapshot;

import org.jspecify.annotations.NullMarked;
