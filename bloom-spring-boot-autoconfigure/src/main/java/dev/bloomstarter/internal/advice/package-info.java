/**
 * What the method annotations do: one advice each, and a driver for each kind of result.
 * Not API.
 */
@NullMarked
package dev.bloomstarter.internal.advice;

import org.jspecify.annotations.NullMarked;
