/**
 * A configured filter's life: restore, seed, save, rebuild and state. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.runtime;

import org.jspecify.annotations.NullMarked;
