package dev.bloomstarter.internal.stream;

import java.util.concurrent.Semaphore;

import dev.bloomstarter.internal.redis.RedisLink;
import dev.bloomstarter.internal.settings.RedisSettings;

import org.springframework.data.redis.connection.RedisConnectionFactory;

/** What the journals of one application have in common. */
public final class JournalServer {

	// Each holds a connection, and Jedis's pool has eight.
	private static final int WATCHERS = 4;

	final RedisSettings settings;

	final RedisLink link;

	final RedisConnectionFactory connections;

	final Semaphore watchers = new Semaphore(WATCHERS);

	public JournalServer(RedisSettings settings, RedisLink link, RedisConnectionFactory connections) {
		this.settings = settings;
		this.link = link;
		this.connections = connections;
	}

}
