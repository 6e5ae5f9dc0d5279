/**
 * From a key to its hash to its positions, and the sizing of filters. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.hash;

import org.jspecify.annotations.NullMarked;
