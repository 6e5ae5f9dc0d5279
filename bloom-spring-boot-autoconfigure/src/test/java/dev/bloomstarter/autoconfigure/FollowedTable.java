package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import org.yaml.snakeyaml.Yaml;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The table "users" on a real database, set up and followed as docs/following.md says. */
record FollowedTable(Database database, Map<String, String> source) {

private static final Pattern BLOCKS = Pattern.compile("(?s)```sql\\R(.*?)```\\s*```yaml\\R(.*?)```");

static FollowedTable in(Database database, Engine engine) throws IOException {
MatchResult blocks = BLOCKS.matcher(Files.readString(Path.of("../docs/following.md"))).results().toList().get((engine == Engine.POSTGRESQL) ? 0 : 1);
database.execute("create table users (email varchar(100) primary key)", "insert into users values ('old')");
database.execute(blocks.group(1).lines().toArray(String[]::new));
Map<String, Map<String, String>> yaml = new Yaml().load(blocks.group(2));
return new FollowedTable(database, yaml.get("bloom.filters.emails.source"));
}

/** Returns the documented settings, then the given ones. */
String[] settings(String... more) {
return Stream.concat(source.entrySet().stream().map((setting) -> "source." + setting.getKey() + "=" + setting.getValue()), Stream.of(more)).toArray(String[]::new);
}

void insert(String email) {
database.jdbc().update("insert into users (email) values (?)", email);
}

/** Inserts a row in a transaction that the caller ends. */
Connection beginInsert(String email) throws SQLException {
Connection connection = database.dataSource().getConnection();
connection.setAutoCommit(false);
new JdbcTemplate(new SingleConnectionDataSource(connection, true)).update("insert into users (email) values (?)", email);
return connection;
}

}
