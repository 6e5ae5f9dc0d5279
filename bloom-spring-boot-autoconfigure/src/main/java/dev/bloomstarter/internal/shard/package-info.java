/** The back end {@code redis}, whose bits are in Redis alone. Not API. */
@NullMarked
package dev.bloomstarter.internal.shard;

import org.jspecify.annotations.NullMarked;
