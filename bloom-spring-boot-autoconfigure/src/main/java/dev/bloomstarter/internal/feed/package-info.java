/** How a filter keeps up with what others write between two loads. Not API. */
@NullMarked
package dev.bloomstarter.internal.feed;

import org.jspecify.annotations.NullMarked;
