package dev.bloomstarter.jpa;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.support.TransactionTemplate;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Two instances and plain SQL create, rename and delete rows at random, and every read
 * goes through a guarded and an unguarded method. {@code -Ddifferential.steps} and
 * {@code -Ddifferential.seed} give a longer or another run.
 */
class GuardDifferentialTests {

	private static final int STEPS = Integer.getInteger("differential.steps", 250);

	private static final long SEED = Long.getLong("differential.seed", 1);

	private static final int WORKERS = 6;

	@ParameterizedTest
	@CsvSource({ "true, source.verify=true, true", "true, max-staleness=0, true", "false, max-staleness=0, true",
			"false, source.verify=true, false" })
	void aGuardNeverChangesAResult(boolean marked, String setting, boolean spares) {
		UsersTable table = UsersTable.on(Engine.POSTGRESQL);
		if (marked) {
			table.marked();
		}
		ApplicationContextRunner runner = App.of(User.class)
			.withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class))
			.withPropertyValues("spring.datasource.url=" + table.database().url(), "spring.jpa.hibernate.ddl-auto=none",
					"bloom.filters.keys.expected-insertions=", "bloom.filters.keys.false-positive-probability=",
					"bloom.filters.keys." + setting)
			.withBean(Lookups.class);
		runner.run((first) -> runner.run((second) -> {
			List<App> apps = List.of(App.ready(first), App.ready(second));
			ExecutorService threads = Executors.newFixedThreadPool(WORKERS);
			try (HikariDataSource sql = table.database().pool()) {
				for (Future<Object> worker : threads.invokeAll(IntStream.range(0, WORKERS)
					.mapToObj((index) -> Executors.callable(new Worker(index, apps, new JdbcTemplate(sql))))
					.toList())) {
					worker.get();
				}
			}
			finally {
				threads.shutdownNow();
			}
			long spared = apps.stream()
				.mapToLong((app) -> app.context().getBean(BloomGuardCounts.class).callsSpared(App.KEYS))
				.sum();
			System.out.printf("%s, marker %s: %d calls spared%n", setting, marked, spared);
			assertThat(spared > 0).as("calls were spared").isEqualTo(spares);
			assertThat(apps).allSatisfy((app) -> assertThat(app.status().problems()).isEmpty());
		}));
	}

	/**
	 * Has keys of its own, so that no other worker's write falls between its two reads.
	 */
	private static final class Worker implements Runnable {

		private final int index;

		private final Random random;

		private final List<App> apps;

		private final JdbcTemplate sql;

		private final List<String> used = new ArrayList<>();

		Worker(int index, List<App> apps, JdbcTemplate sql) {
			this.index = index;
			this.random = new Random(SEED * WORKERS + index);
			this.apps = apps;
			this.sql = sql;
		}

		@Override
		public void run() {
			for (int step = 0; step < STEPS; step++) {
				App app = anyApp();
				switch (random.nextInt(8)) {
					case 0 -> write(sql::update);
					case 1 -> app.persist(new User(newKey()));
					case 2 -> app.transactions().executeWithoutResult((status) -> {
						app.entities().persist(new User(newKey()));
						compare(app, used.get(used.size() - 1));
						write((statement, arguments) -> app.jdbc().update(statement, arguments));
						compare(app, used.get(used.size() - 1));
						if (random.nextBoolean()) {
							status.setRollbackOnly();
						}
					});
					case 3 -> {
						TransactionTemplate readOnly = app.transactions();
						readOnly.setReadOnly(true);
						readOnly.executeWithoutResult((status) -> compare(app, anyKey()));
					}
					default -> compare(app, anyKey());
				}
				compare(anyApp(), used.isEmpty() ? "old" : used.get(used.size() - 1));
			}
		}

		private void write(BiConsumer<String, Object[]> statement) {
			String old = anyKey();
			switch (random.nextInt(3)) {
				case 0 -> statement.accept("insert into users (email) values (?)", new Object[] { newKey() });
				case 1 ->
					statement.accept("update users set email = ? where email = ?", new Object[] { newKey(), old });
				default -> statement.accept("delete from users where email = ?", new Object[] { old });
			}
		}

		private App anyApp() {
			return apps.get(random.nextInt(apps.size()));
		}

		private String newKey() {
			used.add(index + "-" + used.size());
			return used.get(used.size() - 1);
		}

		private String anyKey() {
			return (used.isEmpty() || random.nextBoolean()) ? "missing " + random.nextInt()
					: used.get(random.nextInt(used.size()));
		}

		private static void compare(App app, String key) {
			Lookups lookups = app.context().getBean(Lookups.class);
			assertThat(lookups.guarded(key)).as("%s, with seed %d", key, SEED).isEqualTo(lookups.unguarded(key));
		}

	}

	@Entity(name = "User")
	@Table(name = "users")
	static class User {

		@Id
		@BloomKey(App.KEYS)
		String email;

		User() {
		}

		User(String email) {
			this.email = email;
		}

	}

	static class Lookups {

		private final EntityManager entities;

		Lookups(EntityManagerFactory factory) {
			this.entities = SharedEntityManagerCreator.createSharedEntityManager(factory);
		}

		@BloomGuard(filter = App.KEYS)
		List<String> guarded(String email) {
			return unguarded(email);
		}

		List<String> unguarded(String email) {
			return entities.createQuery("select u.email from User u where u.email = ?1", String.class)
				.setParameter(1, email)
				.getResultList();
		}

	}

}
