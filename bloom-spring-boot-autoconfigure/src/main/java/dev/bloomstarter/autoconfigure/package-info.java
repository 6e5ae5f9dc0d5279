/**
 * Properties, bean registration and failure analysis.
 */
@NullMarked
package dev.bloomstarter.autoconfigure;

import org.jspecify.annotations.NullMarked;
