/** A filter in this process's memory, and the parts that it is made of. Not API. */
@NullMarked
package dev.bloomstarter.internal.engine;

import org.jspecify.annotations.NullMarked;
