package dev.bloomstarter.databases;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The real databases. A test that uses one which is not installed is skipped. */
public enum Engine {

	POSTGRESQL, MARIADB, MYSQL;

	/**
	 * A {@code @MethodSource} of all engines; of MySQL only with {@code MYSQL_PROGRAM}.
	 */
	public static final String ALL = "dev.bloomstarter.databases.Engine#all";

	private static final Map<Engine, DatabaseServer> SHARED = new EnumMap<>(Engine.class);

	static Stream<Engine> all() {
		return Stream.of(values()).filter((engine) -> engine != MYSQL || MySqlLauncher.PROGRAM != null);
	}

	/**
	 * Returns an empty database on the server that this JVM's tests share, for a test
	 * that does nothing to the server itself.
	 */
	public Database newDatabase() {
		synchronized (SHARED) {
			return SHARED.computeIfAbsent(this, Engine::start).newDatabase();
		}
	}

	/** Starts a server of the caller's own, in UTC, with options as --name=value. */
	public DatabaseServer start(String... options) {
		return start(ZoneOffset.UTC, options);
	}

	/**
	 * Starts a server of the caller's own in a time zone. PostgreSQL's driver gives each
	 * session the JVM's zone all the same.
	 */
	public DatabaseServer start(ZoneOffset zone, String... options) {
		Launcher launcher = switch (this) {
			case POSTGRESQL -> new PostgresLauncher();
			case MARIADB -> new MariaDbLauncher();
			case MYSQL -> new MySqlLauncher();
		};
		try {
			return new DatabaseServer(launcher, zone, List.of(options));
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

}
