package dev.bloomstarter.databases;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.Step;

import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The table "users" on a real database, as a user has it before and after the migration.
 */
public record UsersTable(Database database, Engine engine) {

	private static final String[] SETTINGS = { "source.table=users", "source.column=email" };

	/** Creates the table, with the row "old". */
	public static UsersTable in(Database database, Engine engine) {
		return new UsersTable(database.execute("create table users (email varchar(100) primary key)",
				"insert into users values ('old')"), engine);
	}

	public static UsersTable on(Engine engine) {
		return in(engine.newDatabase(), engine);
	}

	/** Runs the migration that a filter asks for. */
	public UsersTable marked() {
		FilterContexts.inMemory(SETTINGS).withBean(DataSource.class, database::dataSource).run(this::migrate);
		return this;
	}

	public void migrate(ApplicationContext context) {
		FilterContexts.until(() -> FilterContexts.status(context).source().migration() != null);
		database.execute(FilterContexts.status(context).source().migration().lines().toArray(String[]::new));
	}

	/** Returns the settings that name it, then the given ones. */
	public String[] settings(String... more) {
		return Stream.concat(Stream.of(SETTINGS), Stream.of(more)).toArray(String[]::new);
	}

	public void insert(String email) {
		database.jdbc().update("insert into users (email) values (?)", email);
	}

	/** Inserts the prefix with each number from 0, in one statement. */
	public void insertMany(String table, String prefix, int count) {
		String numbers = switch (engine) {
			case POSTGRESQL -> "generate_series(0, %d) seq";
			case MARIADB -> "seq_0_to_%d";
			case MYSQL ->
				"(with recursive n(seq) as (select 0 union all select seq + 1 from n where seq < %d) select seq from n) n";
		};
		database.execute("insert " + ((engine == Engine.MYSQL) ? "/*+ set_var(cte_max_recursion_depth = 100M) */ " : "")
				+ "into " + table + " (email) select concat('" + prefix + "', seq) from "
				+ numbers.formatted(count - 1));
	}

	/** Runs a statement in a transaction that the caller ends. */
	public Connection begin(String statement) throws SQLException {
		Connection connection = database.dataSource().getConnection();
		connection.setAutoCommit(false);
		new JdbcTemplate(new SingleConnectionDataSource(connection, true)).execute(statement);
		return connection;
	}

	public Connection beginInsert(String email) throws SQLException {
		return begin("insert into users (email) values ('" + email + "')");
	}

	/**
	 * Makes an empty copy of the marked table, with its marker, in place of any earlier.
	 */
	public void copyAs(String name) {
		database.execute("drop table if exists " + name);
		if (engine == Engine.POSTGRESQL) {
			database.execute("create table " + name + " (like users including all)",
					"create trigger marks before insert or update on " + name
							+ " for each row execute function bloom_mark_changed()",
					"alter table " + name + " enable always trigger marks");
		}
		else {
			database.execute("create table " + name + " like users");
		}
	}

	/** Leaves a table's rows as old ones are: with no mark that a read would find. */
	public void age(String table) {
		database.execute(
				(engine == Engine.POSTGRESQL) ? "select 1" : "update " + table + " set bloom_changed = '2001-01-01'");
	}

	/** Puts another table in its place, and keeps it as "former". */
	public void swapIn(String other) {
		database.execute("drop table if exists former",
				(engine == Engine.POSTGRESQL)
						? "alter table users rename to former; alter table " + other + " rename to users"
						: "rename table users to former, " + other + " to users");
	}

	/** Dumps it with the database's own tool, and returns what restores that over it. */
	public Step dump(Path directory) throws IOException {
		URI server = URI.create(database.url().substring("jdbc:".length()));
		String name = server.getPath().substring(1);
		Path file = Files.createTempFile(directory, "dump", "");
		if (engine == Engine.POSTGRESQL) {
			List<String> address = List.of("-h", server.getHost(), "-p", "" + server.getPort(), "-U", "postgres", "-d",
					name);
			run("pg_dump", address, null, "-Fc", "-t", "users", "-f", file.toString());
			return () -> run("pg_restore", address, null, "--clean", "--if-exists", file.toString());
		}
		List<String> address = List.of("--no-defaults", "-h", server.getHost(), "-P", "" + server.getPort(), "-u",
				"root");
		run("mariadb-dump", address, null, "-r", file.toString(), "--complete-insert", name, "users");
		return () -> run("mariadb", address, file, name);
	}

	private static void run(String program, List<String> address, Path input, String... arguments) throws IOException {
		ProcessBuilder builder = new ProcessBuilder(
				Stream.of(List.of(Programs.find(program)), address, List.of(arguments)).flatMap(List::stream).toList());
		Process process = ((input != null) ? builder.redirectInput(input.toFile()) : builder).redirectErrorStream(true)
			.start();
		String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
		assertThat(process.onExit().join().exitValue()).as(output).isZero();
	}

}
