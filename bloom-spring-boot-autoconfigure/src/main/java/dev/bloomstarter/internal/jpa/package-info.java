/**
 * Finds the keys of entities, and hears of their writes. Needs Hibernate and spring-orm.
 */
@NullMarked
package dev.bloomstarter.internal.jpa;

import org.jspecify.annotations.NullMarked;
