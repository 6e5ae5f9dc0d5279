/**
 * The back end that keeps a filter on this process's heap. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.heap;

import org.jspecify.annotations.NullMarked;
