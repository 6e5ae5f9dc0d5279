/** Method annotations that consult and maintain filters. */
@NullMarked
package dev.bloomstarter.annotation;

import org.jspecify.annotations.NullMarked;
