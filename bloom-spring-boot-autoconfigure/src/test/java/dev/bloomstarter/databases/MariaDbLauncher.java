package dev.bloomstarter.databases;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;

final class MariaDbLauncher implements Launcher {

	private final String installDb = Programs.find("mariadb-install-db");

	private final String mariadbd = Programs.find("mariadbd", "/usr/sbin");

	@Override
	public String systemUser() {
		return "mysql";
	}

	@Override
	public List<String> install(Path data) {
		return command(installDb, data, "--auth-root-authentication-method=normal", "--skip-test-db");
	}

	@Override
	public List<String> serve(Path data, int port, ZoneOffset zone) {
		return command(mariadbd, data, "--bind-address=" + DatabaseServer.HOST, "--port=" + port,
				"--socket=" + data.resolve("socket"), "--pid-file=" + data.resolve("pid"),
				"--character-set-server=utf8mb4",
				"--default-time-zone=" + DateTimeFormatter.ofPattern("xxx").format(zone));
	}

	// A commit reaches the operating system, so it outlasts a kill, but is never synced.
	private static List<String> command(String program, Path data, String... options) {
		return Stream
			.concat(Stream.of(program, "--no-defaults", "--datadir=" + data, "--skip-name-resolve", "--debug-no-sync",
					"--innodb-flush-method=nosync", "--innodb-flush-log-at-trx-commit=2", "--innodb-log-file-size=16M"),
					Stream.of(options))
			.toList();
	}

	@Override
	public String stopSignal() {
		return "KILL";
	}

	@Override
	public String url(int port, String database) {
		return "jdbc:mariadb://%s:%s/%s?user=root".formatted(DatabaseServer.HOST, port, database);
	}

	@Override
	public String builtInDatabase() {
		return "mysql";
	}

}
