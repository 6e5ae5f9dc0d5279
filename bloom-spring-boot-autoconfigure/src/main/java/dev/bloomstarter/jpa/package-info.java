/**
 * The annotation that feeds a filter from JPA entities.
 */
@NullMarked
package dev.bloomstarter.jpa;

import org.jspecify.annotations.NullMarked;
