package dev.bloomstarter.sample;

import java.util.Map;

import org.hibernate.cfg.JdbcSettings;
import org.hibernate.resource.jdbc.spi.StatementInspector;

import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.RequestContextHolder;

/** Counts Hibernate's queries as lookups of the current request. */
@Component
class LookupInspector implements HibernatePropertiesCustomizer {

	private final LookupCount lookups;

	LookupInspector(LookupCount lookups) {
		this.lookups = lookups;
	}

	@Override
	public void customize(Map<String, Object> properties) {
		properties.put(JdbcSettings.STATEMENT_INSPECTOR, (StatementInspector) this::inspect);
	}

	private String inspect(String sql) {
		if (sql.startsWith("select") && RequestContextHolder.getRequestAttributes() != null) {
			lookups.increment();
		}
		return sql;
	}

}
