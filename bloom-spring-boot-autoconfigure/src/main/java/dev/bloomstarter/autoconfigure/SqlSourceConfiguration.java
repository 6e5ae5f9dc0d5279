package dev.bloomstarter.autoconfigure;

import java.sql.SQLException;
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
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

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

		Database database(String filter, @Nullable String name, @Nullable DataSource ofEntity) {
			String setting = "bloom.filters." + filter + ".source.data-source";
			DataSource dataSource = (name != null) ? beans.getBean(name, DataSource.class)
					: (ofEntity != null) ? ofEntity : primary(setting);
			// A read runs on a thread that knows no tenant, and would get the default's
			// rows.
			if (name == null && routes(dataSource)) {
				throw new InvalidSettingException(setting,
						"is missing, and the DataSource routes between several, so the filter would hold the keys of one",
						"Name the DataSource bean of the primary that has all rows, or declare a BloomFilterSource bean that reads them all.");
			}
			return databases.computeIfAbsent(dataSource, Database::new);
		}

		private DataSource primary(String setting) {
			try {
				return primary.getObject();
			}
			catch (NoUniqueBeanDefinitionException ex) {
				throw new InvalidSettingException(setting, "is missing, and there are several DataSource beans",
						"Name one of " + ex.getBeanNamesFound() + ".");
			}
		}

		private static boolean routes(DataSource dataSource) {
			try {
				return dataSource.isWrapperFor(AbstractRoutingDataSource.class);
			}
			catch (SQLException | UnsupportedOperationException ex) {
				return false;
			}
		}

	}

}
