/**
 * Shared threads, room on the heap, and messages without credentials. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.support;

import org.jspecify.annotations.NullMarked;
