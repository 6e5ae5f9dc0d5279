package dev.bloomstarter.released;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.IncrementalBloomFilterSource;
import dev.bloomstarter.TemplateBloomFilterSource;
import dev.bloomstarter.autoconfigure.BloomJpaAutoConfiguration;
import org.example.ReleasedUser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.ContextConsumer;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

import static dev.bloomstarter.released.ReleasedData.IMPORTED;
import static dev.bloomstarter.released.ReleasedData.LATE;
import static dev.bloomstarter.released.ReleasedData.ONLY_STORED;
import static dev.bloomstarter.released.ReleasedData.RECORDED;
import static dev.bloomstarter.released.ReleasedData.ROWS;
import static dev.bloomstarter.released.ReleasedData.UPGRADED;
import static dev.bloomstarter.released.ReleasedData.V0_2;
import static dev.bloomstarter.released.ReleasedData.application;
import static dev.bloomstarter.released.ReleasedData.fileName;
import static dev.bloomstarter.released.ReleasedData.runningFrom;
import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

/**
 * Starts applications on the state files that release 0.2.0 left. A fingerprint or cursor
 * that is no longer recognised would cost every user a full scan.
 */
@ParameterizedClass
@EnumSource
class ReleasedSourceTests {

	private static final String ID = "Acme";

	private final DataSource database = new DriverManagerDataSource(
			"jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");

	private final JdbcTemplate jdbc = new JdbcTemplate(database);

	private final ReleasedSource source;

	@TempDir
	Path directory;

	ReleasedSourceTests(ReleasedSource source) {
		this.source = source;
	}

	@BeforeEach
	void createTable() {
		jdbc.execute("create table users (id bigint auto_increment primary key, email varchar(20),"
				+ " changed timestamp, zoned timestamp with time zone, serial bigint, tag varchar(20))");
		insert(ROWS, RECORDED.minus(Duration.ofDays(2)));
		assumeTrue(!source.isZoned() || ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC),
				"the fixture was written in UTC");
	}

	@AfterEach
	void dropDatabase() {
		jdbc.execute("shutdown");
	}

	@Test
	void startAfterACleanStopOnlyCatchesUp() throws IOException {
		upgrade("clean", (context) -> {
			BloomFilter filter = awaitReady(context);
			assertHolds(filter, ROWS);
			assertHolds(filter, ONLY_STORED);
			assertThat(filter.mightContainEach(IMPORTED)).containsOnly(source.isEntity());
			assertThat(filter.mightContainEach(LATE)).containsOnly(source.catchesUp || source.isEntity());
		});
	}

	@Test
	void startAfterAKillScansOnlyASourceThatCannotCatchUp() throws IOException {
		upgrade("killed", (context) -> {
			BloomFilter filter = awaitReady(context);
			boolean table = source.settings.stream().noneMatch((setting) -> setting.startsWith("source.location"));
			assertHolds(filter, ROWS);
			assertHolds(filter, ONLY_STORED);
			assertThat(filter.mightContainEach(IMPORTED)).containsOnly(table && !source.catchesUp);
			assertThat(filter.mightContainEach(LATE)).containsOnly(table);
		});
	}

	@Test
	void withoutTheUpgradeStepsItKeepsAllItsKeysToo() throws IOException {
		V0_2.copy(fixture("clean"), directory);
		with(sourced(runningFrom(UPGRADED)), "trust-adds=" + source.isTemplate(), "source.on-restore=")
			.run((context) -> Stream.of(ROWS, ONLY_STORED).forEach((keys) -> assertHolds(awaitReady(context), keys)));
	}

	@Test
	void sameRunWritesTheSameBytes() throws IOException {
		write((context) -> {
		});
		try (Stream<Path> files = Files.list(V0_2.path(fixture("clean")))) {
			assertThat(files).hasSize(2)
				.allSatisfy(
						(file) -> assertThat(content(directory.resolve(file.getFileName()))).isEqualTo(content(file)));
		}
	}

	// The database's clock moves on between runs.
	private String content(Path file) throws IOException {
		String content = Files.readString(file, StandardCharsets.ISO_8859_1);
		return switch (source) {
			case SQL_FOLLOWED -> content.replaceFirst("(cursor=Instant:2025-12-31T)\\S+", "$1");
			// A number waits for the overlap, and an entity has no timestamp as its
			// cursor.
			case CURSOR_NUMBER -> content.replaceFirst("cursor=all,(\\S+),\\d+", "cursor=$1");
			case ENTITY, ENTITY_FOLLOWED -> content.replaceFirst(" sourced .*", "");
			default -> content;
		};
	}

	String fixture(String end) {
		return "sources/" + fileName(source) + "-" + end;
	}

	/** Repeats the run that wrote the fixture. */
	void write(ContextConsumer<ApplicationContext> end) {
		// That cursor is the database's time less the overlap, whatever the Clock bean
		// says.
		Duration overlap = Duration.ofMinutes(5)
			.plus((source == ReleasedSource.SQL_FOLLOWED) ? Duration.between(RECORDED, Instant.now()) : Duration.ZERO);
		ApplicationContextRunner application = sourced(() -> RECORDED);
		(source.catchesUp ? with(application, "source.overlap=" + overlap) : application).run((context) -> {
			awaitReady(context).addAll(ONLY_STORED);
			registry(context).save(name());
			end.accept(context);
		});
	}

	private void upgrade(String end, ContextConsumer<ApplicationContext> check) throws IOException {
		V0_2.copy(fixture(end), directory);
		insert(IMPORTED, RECORDED.minus(Duration.ofDays(30)));
		insert(LATE, RECORDED.plusSeconds(60));
		sourced(runningFrom(UPGRADED)).run(check);
	}

	private ApplicationContextRunner sourced(InstantSource time) {
		ApplicationContextRunner application = with(
				application(BloomFilterType.STANDARD, directory.resolve("{name}.bloom"), time),
				source.settings.toArray(String[]::new))
			.withBean("dataSource", DataSource.class, () -> database);
		application = with(application, source.upgradeSteps());
		return switch (source) {
			case BEAN, BEAN_FOLLOWED -> application.withBean("users", BloomFilterSource.class, Users::new);
			case BEAN_TEMPLATE -> application.withBean("usersById", TemplateBloomFilterSource.class,
					() -> (id, sink) -> new Users().forEachKey(sink));
			case ENTITY, ENTITY_FOLLOWED -> withEntity(application);
			default -> application;
		};
	}

	private static ApplicationContextRunner withEntity(ApplicationContextRunner application) {
		return application
			.withConfiguration(
					AutoConfigurations.of(HibernateJpaAutoConfiguration.class, BloomJpaAutoConfiguration.class))
			.withPropertyValues("spring.jpa.hibernate.ddl-auto=none")
			.withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(ReleasedUser.class.getName()));
	}

	private BloomFilter awaitReady(ApplicationContext context) {
		if (source.isTemplate()) {
			registry(context).getOrCreate(KEYS, ID);
		}
		return registry(context).awaitReady(name(), Duration.ofSeconds(30));
	}

	private String name() {
		return source.isTemplate() ? KEYS + "." + ID : KEYS;
	}

	private void insert(List<String> emails, Instant time) {
		emails.forEach((email) -> jdbc.update("insert into users values (default, ?, ?, ?, ?, ?)", email,
				LocalDateTime.ofInstant(time, ZoneOffset.UTC), time.atOffset(ZoneOffset.ofHours(2)),
				time.getEpochSecond(), "tx é=" + time.getEpochSecond()));
	}

	private final class Users implements IncrementalBloomFilterSource {

		@Override
		public void forEachKey(Consumer<Object> sink) {
			forEachKeySince(Instant.EPOCH, sink);
		}

		@Override
		public void forEachKeySince(Instant since, Consumer<Object> sink) {
			jdbc.queryForList("select email from users where serial >= ?", String.class, since.getEpochSecond())
				.forEach(sink);
		}

	}

}
