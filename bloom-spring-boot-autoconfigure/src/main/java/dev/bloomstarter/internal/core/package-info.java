/**
 * What the filters on the heap offer the rest of the starter: calls by hash, and the
 * write guard. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.core;

import org.jspecify.annotations.NullMarked;
