package dev.bloomstarter.jpa;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.BiConsumer;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import org.hibernate.annotations.SourceType;
import org.hibernate.annotations.UpdateTimestamp;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.beans.BeanUtils;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.data.annotation.LastModifiedDate;
import org.springframework.data.jpa.domain.support.AuditingEntityListener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** One instance writes, and another follows the entities' stamps. */
@ExtendWith(OutputCaptureExtension.class)
class FollowingTests {

	private static final Class<?>[] ENTITIES = { ByInstant.class, ByOffset.class, ByZone.class, ByLocal.class,
			ByDate.class, ByDatabase.class, ByNumber.class };

	private static final String[] EXACT = App.settings("source.follow=1h", "max-staleness=0", "source.overlap=5s");

	private final TimeZone zone = TimeZone.getDefault();

	@AfterEach
	void restoreZone() {
		TimeZone.setDefault(zone);
	}

	// The servers are in UTC.
	@ParameterizedTest
	@CsvSource({ "POSTGRESQL, Asia/Tokyo,", "POSTGRESQL, America/Denver, Pacific/Honolulu", "MARIADB, Asia/Tokyo,",
			"MARIADB, America/Denver, Pacific/Honolulu" })
	void everyWriterAndKindOfStampIsFollowed(Engine engine, String jvmZone, String jdbcZone) {
		Database database = engine.newDatabase();
		TimeZone.setDefault(TimeZone.getTimeZone(jvmZone));
		ApplicationContextRunner runner = App.of(ENTITIES)
			.withUserConfiguration(Accounts.Auditing.class)
			.withPropertyValues("spring.datasource.url=" + database.url())
			.withPropertyValues((jdbcZone != null)
					? new String[] { "spring.jpa.properties.hibernate.jdbc.time_zone=" + jdbcZone } : new String[0]);
		together(runner, (writer, follower) -> {
			for (Class<?> entity : ENTITIES) {
				checkWriters(entity, writer, follower);
			}
		});
	}

	private void checkWriters(Class<?> entity, App writer, App follower) {
		String name = entity.getSimpleName();
		String table = name.replace("By", "by_").toLowerCase(Locale.ROOT);
		boolean number = entity == ByNumber.class;
		Row row = (Row) BeanUtils.instantiateClass(entity);
		row.name = name + " saved";
		writer.persist(row);
		follower.assertHolds(name + " saved");
		String now = number ? String.valueOf(System.currentTimeMillis()) : "current_timestamp";
		String old = number ? "1000" : "timestamp '2001-01-01 00:00:00'";
		String insert = "insert into " + table + " (id, name, changed) values (?, ?, ";
		writer.jdbc().update(insert + now + ")", -1, name + " plain");
		writer.jdbc().update(insert + old + ")", -2, name + " old");
		follower.assertHolds(name + " plain");
		follower.assertLacks(name + " old");
		writer.inTransaction((entities) -> entities
			.createQuery("update " + name + " set name = :name, changed = " + now + " where id = -2")
			.setParameter("name", name + " bulk")
			.executeUpdate());
		follower.assertHolds(name + " bulk");
	}

	@Test
	void aColumnThatComparesMoreLooselyIsReported(CapturedOutput output) {
		App.of(Account.class)
			.withPropertyValues("spring.datasource.url=" + Engine.MARIADB.newDatabase().url())
			.run((context) -> await().until(() -> output.getAll().contains("Set ignore-case, ignore-accents")));
	}

	@Test
	void rowsThatAuditingHasNotStampedAreFollowedAndReported(CapturedOutput output) {
		ApplicationContextRunner runner = App.of(Account.class, ByNumber.class)
			.withPropertyValues("spring.datasource.url=jdbc:h2:mem:unstamped");
		together(runner, (writer, follower) -> {
			Account account = new Account("null");
			ByNumber numbered = new ByNumber();
			numbered.name = "zero";
			writer.persist(account, numbered);
			follower.assertHolds("null", "zero");
			assertThat(output).containsOnlyOnce("Account.email has rows without a time of their last change")
				.doesNotContain("got a changed key");
			writer.jdbc().update("update account set changed = timestamp '2001-01-01 00:00:00'");
			writer.inTransaction((entities) -> entities.find(Account.class, account.id).email = "unnoticed");
			assertThat(output).containsOnlyOnce("'keys' got a changed key whose row kept its")
				.doesNotContain("unnoticed");
		});
	}

	@Test
	void callersThatHoldTheWholePoolStillGetAnAnswer() {
		App.of(Account.class)
			.withPropertyValues(EXACT)
			.withPropertyValues("spring.datasource.url=jdbc:h2:mem:crowded",
					"spring.datasource.hikari.maximum-pool-size=2")
			.run((context) -> {
				App app = App.ready(context);
				app.jdbc().update("insert into account (id, email, changed) values (1, 'row', current_timestamp)");
				app.inTransaction((entities) -> {
					assertThat(context.getBean(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections())
						.isEqualTo(2);
					app.assertHolds("row");
				});
			});
	}

	@Test
	void aRestartReadsRecentRowsOnlyUnlessTheFieldsHaveChanged(@TempDir Path directory) {
		Database database = new Database("jdbc:h2:mem:restart;DB_CLOSE_DELAY=-1;USER=sa");
		String[] stored = { "spring.datasource.url=" + database.url(), "spring.jpa.hibernate.ddl-auto=update",
				"bloom.filters.keys.snapshot.location=" + directory.resolve("keys.bloom") };
		App.of(ByInstant.class).withPropertyValues(stored).run(App::ready);
		database.execute("insert into by_instant (id, name, changed) values (1, 'recent', current_timestamp)",
				"insert into by_instant (id, name, changed) values (2, 'old', timestamp '2001-01-01 00:00:00')");
		App.of(ByInstant.class).withPropertyValues(stored).run((context) -> {
			App.ready(context).assertHolds("recent");
			new App(context).assertLacks("old");
		});
		App.of(ByInstant.class, ByLocal.class)
			.withPropertyValues(stored)
			.run((context) -> App.ready(context).assertHolds("recent", "old"));
	}

	private static void together(ApplicationContextRunner runner, BiConsumer<App, App> writerAndFollower) {
		runner.run((writer) -> runner.withPropertyValues("spring.jpa.hibernate.ddl-auto=none")
			.withPropertyValues(EXACT)
			.run((follower) -> writerAndFollower.accept(App.ready(writer), App.ready(follower))));
	}

	@MappedSuperclass
	@EntityListeners(AuditingEntityListener.class)
	static class Row {

		@Id
		@GeneratedValue
		Long id

		;

		@BloomKey(App.KEYS)
		String name;

	}

	@Entity(name = "ByInstant")
	static class ByInstant extends Row {

		@UpdateTimestamp
		Instant changed;

	}

	@Entity(name = "ByOffset")
	static class ByOffset extends Row {

		@UpdateTimestamp
		OffsetDateTime changed;

	}

	@Entity(name = "ByZone")
	static class ByZone extends Row {

		@UpdateTimestamp
		ZonedDateTime changed;

	}

	@Entity(name = "ByLocal")
	static class ByLocal extends Row {

		@LastModifiedDate
		LocalDateTime changed;

	}

	@Entity(name = "ByDate")
	static class ByDate extends Row {

		@LastModifiedDate
		Date changed;

	}

	@Entity(name = "ByDatabase")
	static class ByDatabase extends Row {

		@UpdateTimestamp(source = SourceType.DB)
		Instant changed;

	}

	@Entity(name = "ByNumber")
	static class ByNumber extends Row {

		@LastModifiedDate
		long changed;

	}

}
