package dev.bloomstarter.scenario;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.autoconfigure.BloomActuatorAutoConfiguration;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Programs;
import dev.bloomstarter.store.SnapshotSlot;
import dev.bloomstarter.store.SnapshotStore;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.crashCopy;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;

/**
 * Applications with the filter "keys" on either back end. A test's applications share a
 * directory and one Redis server, which starts when it is first needed.
 */
@ExtendWith(OutputCaptureExtension.class)
public abstract class BackendScenario {

	public static final List<String> ROWS = keys("row ", 200);

	public final TableSource table = new TableSource(ROWS);

	@TempDir
	public Path directory;

	private RedisServer redis;

	@AfterEach
	public void stopRedis() throws IOException {
		table.release();
		if (redis != null) {
			redis.close();
		}
	}

	/** Returns an application with health and meters; the settings are the filter's. */
	public ApplicationContextRunner on(Backend backend, String... settings) {
		ApplicationContextRunner runner = inMemory(settings)
			.withConfiguration(AutoConfigurations.of(BloomActuatorAutoConfiguration.class))
			.withPropertyValues("bloom.defaults.rebuild.grace=0s");
		return (backend == Backend.REDIS) ? onRedis(runner, redisPort()) : runner;
	}

	/** As {@link #on}, and every filter has a snapshot in the directory. */
	public ApplicationContextRunner savedOn(Backend backend, String... settings) {
		return on(backend, settings)
			.withPropertyValues("bloom.defaults.snapshot.location=" + snapshots().resolve("{name}.bloom"));
	}

	public Path snapshots() {
		return directory.resolve("snapshots");
	}

	/** Returns the setting that starts a filter from what a kill -9 would leave now. */
	public String afterACrashNow() throws IOException {
		Path copy = Files.createTempDirectory(directory, "crash");
		crashCopy(snapshots(), copy);
		return "snapshot.location=" + copy.resolve("{name}.bloom");
	}

	/**
	 * Waits until the filter is loaded and the save that follows a load in memory has
	 * ended.
	 */
	public static void loadAndSave(ApplicationContext context) {
		ready(context);
		until(() -> status(context).backend().equals("redis") || status(context).snapshot().successes() > 0);
		registry(context).save(KEYS);
	}

	public int redisPort() {
		if (redis == null) {
			Programs.find(RedisServer.PROGRAM);
			try {
				redis = new RedisServer();
			}
			catch (IOException ex) {
				throw new IllegalStateException(ex);
			}
		}
		return redis.port();
	}

	public static ApplicationContextRunner onRedis(ApplicationContextRunner runner, int port) {
		return runner
			.withBean("redis", RedisConnectionFactory.class,
					() -> RedisInstance.lettuce(new RedisStandaloneConfiguration(RedisServer.HOST, port)))
			.withPropertyValues("bloom.defaults.backend=redis", "bloom.redis.poll-interval=40ms",
					"bloom.redis.timeout=10s");
	}

	public static ApplicationContextRunner connected(ApplicationContextRunner runner, Database database) {
		return runner.withBean(HikariDataSource.class, database::pool);
	}

	/** Returns the standard store, with every call to a location's slot intercepted. */
	public static SnapshotStore storeThat(String locationPart, MethodInterceptor interceptor) {
		SnapshotStore standard = SnapshotStore.standard(new DefaultResourceLoader());
		return (location) -> location.contains(locationPart)
				? intercepted(SnapshotSlot.class, standard.slot(location), interceptor) : standard.slot(location);
	}

	public static <T> T intercepted(Class<T> type, Object target, MethodInterceptor interceptor) {
		ProxyFactory proxy = new ProxyFactory(type, interceptor);
		proxy.setTarget(target);
		return type.cast(proxy.getProxy());
	}

	public enum Backend {

		MEMORY, REDIS

	}

}
