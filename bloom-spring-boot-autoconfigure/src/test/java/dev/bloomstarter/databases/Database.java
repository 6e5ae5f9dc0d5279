package dev.bloomstarter.databases;

import javax.sql.DataSource;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * One test's database.
 *
 * @param url all that a client needs, so a child JVM can take it as
 * {@code spring.datasource.url}
 */
public record Database(String url) {

	/** Returns a data source that opens a new connection each time. */
	public DataSource dataSource() {
		return new DriverManagerDataSource(url);
	}

	/** Returns a pool with the default settings, for the caller to close. */
	public HikariDataSource pool() {
		HikariDataSource pool = new HikariDataSource();
		pool.setJdbcUrl(url);
		return pool;
	}

	public JdbcTemplate jdbc() {
		return new JdbcTemplate(dataSource());
	}

	/** Runs and commits each statement. */
	public Database execute(String... statements) {
		for (String statement : statements) {
			jdbc().execute(statement);
		}
		return this;
	}

}
