/** When a filter is loaded from its source, and its state meanwhile. Not API. */
@NullMarked
package dev.bloomstarter.internal.load;

import org.jspecify.annotations.NullMarked;
