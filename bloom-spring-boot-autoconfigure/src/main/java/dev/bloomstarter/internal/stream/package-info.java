/**
 * A filter's journal in a Redis stream, which all instances share, and its snapshot
 * beside it. {@code docs/formats.md} gives the design and its reasons.
 */
@NullMarked
package dev.bloomstarter.internal.stream;

import org.jspecify.annotations.NullMarked;
