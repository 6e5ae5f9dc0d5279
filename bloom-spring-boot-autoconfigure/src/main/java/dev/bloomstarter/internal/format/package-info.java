/**
 * The bytes of a snapshot: header, payload and checksums. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.format;

import org.jspecify.annotations.NullMarked;
