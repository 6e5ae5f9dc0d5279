package dev.bloomstarter.autoconfigure;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import javax.sql.DataSource;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.source.Database;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.ObjectProvider;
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
	SqlSources bloomSqlSources(ObjectProvider<DataSource> dataSource, BeanFactory beans) {
		return new SqlSources(dataSource, beans, new ConcurrentHashMap<>());
	}

	record SqlSources(ObjectProvider<DataSource> primary, BeanFactory beans, Map<DataSource, Database> databases) {

		Database database(DataSource dataSource) {
			return databases.computeIfAbsent(dataSource, Database::new);
		}

		Database database(@Nullable String name) {
			try {
				return database((name != null) ? beans.getBean(name, DataSource.class) : primary.getObject());
			}
			catch (NoUniqueBeanDefinitionException ex) {
				throw new InvalidSettingException("bloom.filters.<name>.source.data-source",
						"is missing, and there are several DataSource beans",
						"Name one of " + ex.getBeanNamesFound() + ".");
			}
		}

	}

}
