package dev.bloomstarter.jpa;

import java.nio.file.Path;
import java.time.Instant;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.Table;
import org.hibernate.annotations.UpdateTimestamp;
import org.hibernate.context.spi.TenantSchemaMapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static org.assertj.core.api.Assertions.assertThat;

/** One instance writes entities in every way, and another follows their tables. */
class FollowingTests {

	private static final String[] EXACT = App.settings("source.follow=1h", "max-staleness=0");

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void everyWriterIsFollowedWithAndWithoutTheMarker(Engine engine) {
		Database database = engine.newDatabase();
		ApplicationContextRunner runner = App.of(Order.class, Invoice.class)
			.withPropertyValues("spring.datasource.url=" + database.url());
		runner.run((writer) -> runner.withPropertyValues("spring.jpa.hibernate.ddl-auto=none")
			.withPropertyValues(EXACT)
			.run((context) -> {
				App follower = App.ready(context);
				checkWriters("unmarked", App.ready(writer), follower);
				database.execute(follower.status().source().migration().lines().toArray(String[]::new));
				App.until(() -> !follower.filter().mightContain("missing")
						&& follower.status().source().migration() == null);
				checkWriters("marked", App.ready(writer), follower);
			}));
	}

	private void checkWriters(String round, App writer, App follower) {
		Row order = new Order();
		Row invoice = new Invoice();
		order.name = round + " order";
		invoice.name = round + " invoice";
		writer.persist(order, invoice);
		follower.assertHolds(order.name, invoice.name);
		writer.inTransaction((entities) -> entities.createQuery("update Purchase set name = :name")
			.setParameter("name", round + " bulk")
			.executeUpdate());
		follower.assertHolds(round + " bulk");
		invoice.name = round + " stateless";
		writer.factory().inStatelessTransaction((session) -> session.update(invoice));
		follower.assertHolds(round + " stateless");
		writer.jdbc().update("update invoice set name = ?", round + " plain");
		follower.assertHolds(round + " plain");
	}

	@Test
	void theColumnSaysHowKeysCompare() {
		App.of(Account.class)
			.withPropertyValues("spring.datasource.url=" + Engine.MARIADB.newDatabase().url())
			.run((context) -> {
				App.ready(context).persist(new Account("Zoë"));
				new App(context).assertHolds("ZOE");
			});
	}

	@Test
	void theTableSaysWhichEntityOfAnInheritedKeyIsMeant() {
		ApplicationContextRunner runner = App.of(Order.class, Invoice.class)
			.withPropertyValues("spring.datasource.url=jdbc:h2:mem:meant")
			.withPropertyValues(EXACT);
		runner.withPropertyValues(App.settings("source.table=Order")).run((context) -> {
			App app = App.ready(context);
			Row invoice = new Invoice();
			invoice.name = "invoice";
			app.persist(invoice);
			app.jdbc().update("insert into \"order\" (id, name, changed) values (1, 'order', now())");
			app.assertHolds("order");
			app.assertLacks("invoice");
		});
		App.assertRefused(runner.withPropertyValues(App.settings("source.table=typo")), "keys.source.table", "invoice");
	}

	@Test
	void aSchemaForEachTenantStopsTheStartUnlessADataSourceIsNamed() {
		ApplicationContextRunner runner = App.of(Invoice.class)
			.withPropertyValues("spring.datasource.url=jdbc:h2:mem:tenants",
					"spring.jpa.properties.hibernate.multi_tenant.schema_mapper=" + Schemas.class.getName());
		App.assertRefused(runner, "each tenant", "source.data-source");
		runner.withPropertyValues(App.settings("source.data-source=dataSource"))
			.run((context) -> App.ready(context).assertLacks("missing"));
	}

	@Test
	void callersThatHoldTheWholePoolStillGetAnAnswer() {
		App.of(Account.class)
			.withPropertyValues(EXACT)
			.withPropertyValues("spring.datasource.url=jdbc:h2:mem:crowded",
					"spring.datasource.hikari.maximum-pool-size=2")
			.run((context) -> {
				App app = App.ready(context);
				app.jdbc().update("insert into account (id, email) values (1, 'row')");
				app.inTransaction((entities) -> {
					assertThat(context.getBean(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections())
						.isEqualTo(2);
					app.assertHolds("row");
				});
			});
	}

	@Test
	void aRestartReadsNewRowsOnlyUnlessTheFieldsHaveChanged(@TempDir Path directory) {
		Database database = Engine.POSTGRESQL.newDatabase();
		String[] stored = { "spring.datasource.url=" + database.url(), "spring.jpa.hibernate.ddl-auto=update",
				"bloom.filters.keys.snapshot.location=" + directory.resolve("keys.bloom") };
		App.of(Invoice.class)
			.withPropertyValues(stored)
			.run((context) -> database.execute(App.ready(context).status().source().migration(),
					"insert into invoice (id, name, changed) values (1, 'old', now())"));
		App.of(Invoice.class).withPropertyValues(stored).run(App::ready);
		database.execute("insert into invoice (id, name, changed) values (2, 'new', now())");
		App.of(Invoice.class).withPropertyValues(stored).run((context) -> {
			App.ready(context).assertHolds("old", "new");
			assertThat(new App(context).status().source().keys()).isOne();
		});
		App.of(Invoice.class, Order.class)
			.withPropertyValues(stored)
			.run((context) -> assertThat(App.ready(context).status().source().keys()).isEqualTo(2));
	}

	@MappedSuperclass
	static class Row {

		@Id
		@GeneratedValue
		Long id;

		@BloomKey(App.KEYS)
		String name;

		@UpdateTimestamp
		Instant changed;

	}

	@Entity(name = "Purchase")
	@Table(name = "`order`")
	static class Order extends Row {

	}

	@Entity(name = "Invoice")
	static class Invoice extends Row {

	}

	public static class Schemas implements TenantSchemaMapper<Object> {

		@Override
		public String schemaName(Object tenant) {
			return "PUBLIC";
		}

	}

}
