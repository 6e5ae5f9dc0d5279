/**
 * Where snapshots are kept. A store moves bytes and knows no filter.
 */
@NullMarked
package dev.bloomstarter.store;

import org.jspecify.annotations.NullMarked;
