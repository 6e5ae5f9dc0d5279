package dev.bloomstarter.scenario;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.FileSystemUtils;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** Contexts with one filter, named "keys", and checks on it. */
public final class FilterContexts {

	public static final String KEYS = "keys";

	private FilterContexts() {
	}

	public static ApplicationContextRunner empty() {
		return new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(BloomAutoConfiguration.class));
	}

	/**
	 * So exact that a test can expect every absent key to read as absent. Its loads wait
	 * for no earlier add, unless a test sets {@code rebuild.grace}.
	 */
	public static ApplicationContextRunner inMemory(String... settings) {
		return with(with(empty(), "expected-insertions=10000", "false-positive-probability=1e-9"), settings)
			.withPropertyValues("bloom.defaults.rebuild.grace=0s");
	}

	public static ApplicationContextRunner stored(Path directory, String... settings) {
		return with(inMemory("snapshot.location=" + directory.resolve("{name}.bloom")), settings);
	}

	public static ApplicationContextRunner with(ApplicationContextRunner runner, String... settings) {
		return runner.withPropertyValues(
				Arrays.stream(settings).map((setting) -> "bloom.filters.keys." + setting).toArray(String[]::new));
	}

	public static ApplicationContextRunner sourced(ApplicationContextRunner runner, BloomFilterSource source) {
		return runner.withBean("keysSource", BloomFilterSource.class, () -> source);
	}

	/** Returns the settings that make the filter one of this type. */
	public static String[] type(BloomFilterType type) {
		return (type == BloomFilterType.WINDOWED) ? new String[] { "type=windowed", "window=1h" }
				: new String[] { "type=" + type };
	}

	public static BloomFilterRegistry registry(ApplicationContext context) {
		return context.getBean(BloomFilterRegistry.class);
	}

	public static BloomFilter filter(ApplicationContext context) {
		return context.getBean(KEYS, BloomFilter.class);
	}

	public static BloomFilterStatus status(ApplicationContext context) {
		return registry(context).status(KEYS);
	}

	public static void until(Callable<Boolean> condition) {
		await().pollDelay(Duration.ZERO)
			.pollInterval(Duration.ofMillis(5))
			.atMost(Duration.ofSeconds(30))
			.until(condition);
	}

	public static BloomFilter ready(ApplicationContext context) {
		until(() -> status(context).state() == BloomFilterState.READY);
		return filter(context);
	}

	public static void rebuild(ApplicationContext context) throws Exception {
		registry(context).rebuild(KEYS).get(30, TimeUnit.SECONDS);
	}

	public static List<String> keys(String prefix, int count) {
		return IntStream.range(0, count).mapToObj((index) -> prefix + index).toList();
	}

	public static void assertHolds(BloomFilter filter, Collection<?> keys) {
		assertThat(keys.stream().filter((key) -> !filter.mightContain(key)).limit(5)).as("keys reported absent")
			.isEmpty();
		assertThat(filter.mightContainEach(keys("never added ", 200))).as("keys never added").containsOnly(false);
	}

	/** Copies what a kill -9 would leave on disk now. */
	public static void crashCopy(Path directory, Path copy) throws IOException {
		FileSystemUtils.copyRecursively(directory, copy);
	}

	public static <T extends Throwable> T failure(ApplicationContextRunner runner, Class<T> type) {
		AtomicReference<Throwable> failure = new AtomicReference<>();
		runner.run((context) -> failure.set(context.getStartupFailure()));
		assertThat(failure.get()).as("start-up failure").isNotNull();
		for (Throwable cause = failure.get(); cause != null; cause = cause.getCause()) {
			if (type.isInstance(cause)) {
				return type.cast(cause);
			}
		}
		throw new AssertionError("No " + type, NestedExceptionUtils.getMostSpecificCause(failure.get()));
	}

}
