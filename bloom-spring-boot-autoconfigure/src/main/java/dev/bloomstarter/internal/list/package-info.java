/** Reads keys from lists as they are published. Knows no filter. */
@NullMarked
package dev.bloomstarter.internal.list;

import org.jspecify.annotations.NullMarked;
