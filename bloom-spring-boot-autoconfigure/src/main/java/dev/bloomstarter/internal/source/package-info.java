/**
 * Reads keys from databases and beans, and knows no filter. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.source;

import org.jspecify.annotations.NullMarked;
