/**
 * Method annotations that consult and maintain filters, and their advice.
 */
@NullMarked
package dev.bloomstarter.annotation;

import org.jspecify.annotations.NullMarked;
