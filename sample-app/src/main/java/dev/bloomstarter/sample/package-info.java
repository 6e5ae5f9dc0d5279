/**
 * A sign-up service that uses the starter.
 */
@NullMarked
package dev.bloomstarter.sample;

import org.jspecify.annotations.NullMarked;
