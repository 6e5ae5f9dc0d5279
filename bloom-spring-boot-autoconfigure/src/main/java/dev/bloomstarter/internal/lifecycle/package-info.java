/**
 * A filter's states, and the loads from its source that move it between them. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
