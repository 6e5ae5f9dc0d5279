/**
 * Filters on the heap, usable without Spring. Start at
 * {@link dev.bloomstarter.memory.BloomFilters}.
 */
@NullMarked
package dev.bloomstarter.memory;

import org.jspecify.annotations.NullMarked;
