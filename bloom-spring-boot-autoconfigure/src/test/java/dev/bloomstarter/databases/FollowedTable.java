package dev.bloomstarter.databases;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import org.yaml.snakeyaml.Yaml;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * The table "users" on a real database, set up and followed as docs/following.md says.
 */
public record FollowedTable(Database database, Map<String, String> source) {

	private static final Pattern BLOCKS = Pattern.compile("(?s)```sql\\R(.*?)```\\s*```yaml\\R(.*?)```");

	/** Creates the table, with the row "old". */
	public static FollowedTable in(Database database, Engine engine) throws IOException {
		database.execute("create table users (email varchar(100) primary key)", "insert into users values ('old')");
		return prepare(database, engine, Path.of(".."), UnaryOperator.identity());
	}

	/** Runs the page's statements on a table that exists. */
	public static FollowedTable prepare(Database database, Engine engine, Path project, UnaryOperator<String> adapt)
			throws IOException {
		MatchResult blocks = BLOCKS.matcher(Files.readString(project.resolve("docs/following.md")))
			.results()
			.toList()
			.get((engine == Engine.POSTGRESQL) ? 0 : 1);
		database.execute(blocks.group(1).lines().map(adapt).toArray(String[]::new));
		Map<String, Map<String, String>> yaml = new Yaml().load(blocks.group(2));
		return new FollowedTable(database, yaml.get("bloom.filters.emails.source"));
	}

	/** Returns the documented settings, then the given ones. */
	public String[] settings(String... more) {
		return Stream.concat(
				source.entrySet().stream().map((setting) -> "source." + setting.getKey() + "=" + setting.getValue()),
				Stream.of(more))
			.toArray(String[]::new);
	}

	public void insert(String email) {
		database.jdbc().update("insert into users (email) values (?)", email);
	}

	/** Inserts a row in a transaction that the caller ends. */
	public Connection beginInsert(String email) throws SQLException {
		Connection connection = database.dataSource().getConnection();
		connection.setAutoCommit(false);
		new JdbcTemplate(new SingleConnectionDataSource(connection, true))
			.update("insert into users (email) values (?)", email);
		return connection;
	}

}
