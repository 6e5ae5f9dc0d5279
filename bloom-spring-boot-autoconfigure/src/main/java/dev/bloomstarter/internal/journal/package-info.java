/**
 * Appends a filter's changes to files beside its snapshot, and reads them back. It knows
 * no filter.
 */
@NullMarked
package dev.bloomstarter.internal.journal;

import org.jspecify.annotations.NullMarked;
