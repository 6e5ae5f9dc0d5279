package dev.bloomstarter.autoconfigure;

import javax.sql.DataSource;

import dev.bloomstarter.internal.source.Database;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.core.JdbcTemplate;

/** Lets filters read keys from the application's database, once its schema is there. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({ JdbcTemplate.class, DependsOnDatabaseInitialization.class })
final class SqlSourceConfiguration {

	static final String BEAN_NAME = "bloomSqlSources";

	@Bean(BEAN_NAME)
	@Lazy
	@DependsOnDatabaseInitialization
	SqlSources bloomSqlSources(DataSource dataSource) {
		return new SqlSources(new Database(dataSource));
	}

	record SqlSources(Database database) {

	}

}
