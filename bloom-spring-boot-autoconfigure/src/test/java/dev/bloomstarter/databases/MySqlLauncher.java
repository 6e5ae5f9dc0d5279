package dev.bloomstarter.databases;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;

import org.junit.jupiter.api.Assumptions;

/** Debian has no MySQL, and its {@code mysqld} is MariaDB's, so the program is named. */
final class MySqlLauncher implements Launcher {

	static final String PROGRAM = System.getenv("MYSQL_PROGRAM");

	MySqlLauncher() {
		Assumptions.assumeTrue(PROGRAM != null, "MYSQL_PROGRAM is not set");
	}

	@Override
	public String systemUser() {
		return "mysql";
	}

	@Override
	public List<String> install(Path data) {
		return command(data, "--initialize-insecure");
	}

	@Override
	public List<String> serve(Path data, int port, ZoneOffset zone) {
		return command(data, "--bind-address=" + DatabaseServer.HOST, "--port=" + port, "--mysqlx=OFF",
				"--socket=" + data.resolve("socket"), "--pid-file=" + data.resolve("pid"),
				"--default-time-zone=" + DateTimeFormatter.ofPattern("xxx").format(zone));
	}

	// A commit reaches the operating system, so it outlasts a kill, but is never synced.
	private static List<String> command(Path data, String... options) {
		return Stream.concat(Stream.of(PROGRAM, "--no-defaults", "--datadir=" + data, "--skip-log-bin",
				"--performance-schema=OFF", "--innodb-flush-method=nosync", "--innodb-flush-log-at-trx-commit=2",
				"--innodb-redo-log-capacity=32M"), Stream.of(options))
			.toList();
	}

	@Override
	public String stopSignal() {
		return "KILL";
	}

	@Override
	public String url(int port, String database) {
		return "jdbc:mysql://%s:%s/%s?user=root&sslMode=DISABLED".formatted(DatabaseServer.HOST, port, database);
	}

	@Override
	public String builtInDatabase() {
		return "mysql";
	}

}
