/**
 * The back end that keeps a filter in Redis, shared by all instances of an application.
 */
@NullMarked
package dev.bloomstarter.internal.redis;

import org.jspecify.annotations.NullMarked;
