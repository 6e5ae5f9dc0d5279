package dev.bloomstarter.jpa.unmanaged;

import dev.bloomstarter.jpa.BloomKey;

/** The only class of its package, as Spring Data JDBC would have it. */
public record JdbcRow(@BloomKey("keys") String email) {
}
