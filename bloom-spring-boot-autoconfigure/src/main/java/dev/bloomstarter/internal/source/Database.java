package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Executor;

import javax.sql.DataSource;

import dev.bloomstarter.internal.support.Lane;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;

/** A data source that filters read keys from, of whose pool they take a small share. */
public final class Database {

	// Hikari's, Tomcat's and DBCP's names for it.
	private static final List<String> POOL_SIZES = List.of("maximumPoolSize", "maxActive", "maxTotal");

	private static final int USUAL_POOL_SIZE = 10;

	private static final int SHARES = 5;

	private final DataSource dataSource;

	private @Nullable Lane scans;

	public Database(DataSource dataSource) {
		this.dataSource = dataSource;
	}

	/** Returns where the scans of all filters queue. */
	synchronized Executor scans(Executor threads) {
		if (scans == null) {
			scans = new Lane(threads, Math.max(1, poolSize() / SHARES));
		}
		return scans;
	}

	SqlSession connect() throws SQLException {
		return SqlSession.of(dataSource.getConnection());
	}

	private int poolSize() {
		BeanWrapper pool = PropertyAccessorFactory.forBeanPropertyAccess(dataSource);
		return POOL_SIZES.stream()
			.filter(pool::isReadableProperty)
			.map(pool::getPropertyValue)
			.mapToInt((size) -> (size instanceof Integer known && known > 0) ? known : USUAL_POOL_SIZE)
			.findFirst()
			.orElse(USUAL_POOL_SIZE);
	}

}
