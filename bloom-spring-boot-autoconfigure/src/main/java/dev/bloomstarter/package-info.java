/**
 * The API: filters, their statistics and status, sources and exceptions.
 */
@NullMarked
package dev.bloomstarter;

import org.jspecify.annotations.NullMarked;
