package dev.bloomstarter.databases;

import java.io.File;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

final class PostgresLauncher implements Launcher {

	private final String initdb = Programs.find("initdb", debianDirectories());

	private final String postgres = Programs.find("postgres", debianDirectories());

	private static String[] debianDirectories() {
		return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
			.flatMap(Stream::of)
			.sorted(Comparator.reverseOrder())
			.map((version) -> version + "/bin")
			.toArray(String[]::new);
	}

	@Override
	public String systemUser() {
		return "postgres";
	}

	@Override
	public List<String> install(Path data) {
		return List.of(initdb, "--pgdata=" + data, "--username=postgres", "--auth=trust", "--encoding=UTF8",
				"--locale=C", "--no-sync", "--wal-segsize=1");
	}

	@Override
	public List<String> serve(Path data, int port, ZoneOffset zone) {
		// A bare number is hours east of UTC; "+09:00" would be west, as in POSIX.
		return List.of(postgres, "-D", data.toString(), "--listen_addresses=" + DatabaseServer.HOST, "--port=" + port,
				"--unix_socket_directories=", "--fsync=off", "--shared_buffers=32MB",
				"--dynamic_shared_memory_type=mmap", "--timezone=" + zone.getTotalSeconds() / 3600.0);
	}

	@Override
	public String stopSignal() {
		return "QUIT";
	}

	@Override
	public String url(int port, String database) {
		return "jdbc:postgresql://%s:%s/%s?user=postgres".formatted(DatabaseServer.HOST, port, database);
	}

	@Override
	public String builtInDatabase() {
		return "postgres";
	}

}
