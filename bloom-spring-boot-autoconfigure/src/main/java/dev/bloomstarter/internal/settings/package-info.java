/**
 * The validated settings, as records. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.settings;

import org.jspecify.annotations.NullMarked;
