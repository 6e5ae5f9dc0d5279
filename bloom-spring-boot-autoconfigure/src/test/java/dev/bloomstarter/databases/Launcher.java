package dev.bloomstarter.databases;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;

/** What differs between the engines' servers. */
interface Launcher {

	/** Returns the system user to run as in place of root, which servers refuse. */
	String systemUser();

	/** Returns the command that creates a data directory. */
	List<String> install(Path data);

	/** Returns the command that serves one in the foreground. */
	List<String> serve(Path data, int port, ZoneOffset zone);

	/** Returns the signal for the quickest end that leaves nothing behind. */
	String stopSignal();

	/** Returns a JDBC URL that names the administrator, who has no password. */
	String url(int port, String database);

	/** Returns the name of a database that every server has. */
	String builtInDatabase();

}
