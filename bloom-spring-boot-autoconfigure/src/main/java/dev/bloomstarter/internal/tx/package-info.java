/** Spring's transactions, and the adds whose rows they have yet to commit. Not API. */
@NullMarked
package dev.bloomstarter.internal.tx;

import org.jspecify.annotations.NullMarked;
