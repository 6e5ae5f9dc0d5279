/** Downloads lists and snapshots with the JDK's HTTP client. Knows neither. */
@NullMarked
package dev.bloomstarter.internal.http;

import org.jspecify.annotations.NullMarked;
