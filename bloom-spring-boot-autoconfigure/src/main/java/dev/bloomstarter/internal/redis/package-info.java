/** Runs scripts on Redis, for the sharded back end and for journals. Not API. */
@NullMarked
package dev.bloomstarter.internal.redis;

import org.jspecify.annotations.NullMarked;
