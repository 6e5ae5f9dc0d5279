package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.util.List;

import javax.sql.DataSource;

import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.util.ClassUtils;

/** Finds how many connections the pool behind a data source may open. */
final class PoolSize {

	private static final int DEFAULT = 10;

	// The names of Hikari, Tomcat, DBCP, and Oracle's UCP or c3p0.
	private static final List<String> PROPERTIES = List.of("maximumPoolSize", "maxActive", "maxTotal", "maxPoolSize");

	// The pools that JDBC's unwrap reaches through any library's wrapper.
	private static final List<String> POOLS = List.of("com.zaxxer.hikari.HikariDataSource",
			"org.apache.commons.dbcp2.BasicDataSource", "oracle.ucp.jdbc.PoolDataSource");

	private PoolSize() {
	}

	static int of(DataSource dataSource) {
		if (dataSource instanceof DelegatingDataSource wrapper && wrapper.getTargetDataSource() != null) {
			return of(wrapper.getTargetDataSource());
		}
		BeanWrapper pool = PropertyAccessorFactory.forBeanPropertyAccess(unwrap(dataSource));
		return PROPERTIES.stream()
			.filter(pool::isReadableProperty)
			.map(pool::getPropertyValue)
			.mapToInt((size) -> (size instanceof Integer known && known > 0) ? known : DEFAULT)
			.findFirst()
			.orElse(DEFAULT);
	}

	private static Object unwrap(DataSource dataSource) {
		for (String name : POOLS) {
			try {
				Class<?> pool = ClassUtils.forName(name, null);
				if (dataSource.isWrapperFor(pool)) {
					return dataSource.unwrap(pool);
				}
			}
			catch (ClassNotFoundException | SQLException | RuntimeException ignored) {
				// The pool is not on the class path, or a router has no target now.
			}
		}
		return dataSource;
	}

}
