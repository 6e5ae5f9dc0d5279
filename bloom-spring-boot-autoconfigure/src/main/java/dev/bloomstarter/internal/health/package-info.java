/** Health checks, free of the types that Spring Boot 4 has moved. */
@NullMarked
package dev.bloomstarter.internal.health;

import org.jspecify.annotations.NullMarked;
