package dev.bloomstarter.databases;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.dao.DataAccessException;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/** Other tests prove nothing unless these faults are real. */
class DatabaseServerTests {

	@ParameterizedTest
	@EnumSource(names = { "POSTGRESQL", "MARIADB" })
	void eachDatabaseIsEmpty(Engine engine) {
		engine.newDatabase().execute("create table users (id int)", "insert into users values (1)");
		assertThat(users(engine.newDatabase().execute("create table users (id int)"))).isZero();
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			POSTGRESQL | show max_connections
			MARIADB    | select @@max_connections
			""")
	void aServerTakesOptionsFreezesAndOutlastsAKill(Engine engine, String maxConnections) throws Exception {
		try (DatabaseServer server = engine.start(ZoneOffset.ofHours(-7), "--max-connections=23")) {
			Database database = server.newDatabase()
				.execute("create table users (id int)", "insert into users values (1)");
			assertThat(database.jdbc().queryForObject(maxConnections, Integer.class)).isEqualTo(23);

			try (Connection connection = database.dataSource().getConnection();
					Statement statement = connection.createStatement()) {
				connection.setNetworkTimeout(Runnable::run, 200);
				server.freeze();
				assertThatExceptionOfType(SQLException.class).isThrownBy(() -> statement.execute("select 1"));
				server.thaw();
			}
			database.execute("insert into users values (2)");

			server.kill();
			assertThatExceptionOfType(DataAccessException.class).isThrownBy(() -> users(database));
			server.start();
			assertThat(users(database)).isEqualTo(2);
		}
	}

	private static int users(Database database) {
		return database.jdbc().queryForObject("select count(*) from users", Integer.class);
	}

}
