package dev.bloomstarter.released;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.scenario.FilterContexts;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.ClassPathResource;

import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;

/** What a release wrote. The README beside the files says how. */
record ReleasedData(String version) {

	static final ReleasedData V0_1 = new ReleasedData("0.1.0");

	static final ReleasedData V0_2 = new ReleasedData("0.2.0");

	/** The time of the writer's clock. */
	static final Instant RECORDED = Instant.parse("2026-01-01T00:00:00Z");

	static final Instant UPGRADED = RECORDED.plus(Duration.ofMinutes(10));

	/** In every stored filter, and in the source of those that had one. */
	static final List<String> ROWS = keys("row ", 100);

	/** In every stored filter and in no source, so that no scan can supply them. */
	static final List<String> ONLY_STORED = keys("added ", 100);

	/** In no stored filter. */
	static final List<String> LATE = keys("late ", 100);

	/** Rows with old timestamps, which only a full scan finds. */
	static final List<String> IMPORTED = keys("imported ", 100);

	/** In a counting filter's snapshot, and removed in its journal. */
	static final List<String> REMOVED = keys("removed ", 100);

	Path path(String name) throws IOException {
		return new ClassPathResource("release-" + version + "/" + name, ReleasedData.class).getFile().toPath();
	}

	/** Copies a fixture's files into a directory, and unpacks the compressed ones. */
	void copy(String fixture, Path directory) throws IOException {
		try (Stream<Path> files = Files.list(path(fixture))) {
			for (Path file : files.toList()) {
				Files.write(directory.resolve(file.getFileName().toString().replace(".gz", "")), read(file));
			}
		}
	}

	byte[] read(String name) throws IOException {
		return read(path(name));
	}

	private static byte[] read(Path file) throws IOException {
		try (InputStream in = Files.newInputStream(file)) {
			return (file.toString().endsWith(".gz") ? new GZIPInputStream(in) : in).readAllBytes();
		}
	}

	/** Returns the settings of the stored filters of a type. */
	static List<String> settings(BloomFilterType type) {
		List<String> settings = new ArrayList<>(List.of("type=" + type, "false-positive-probability=1e-6",
				"expected-insertions=" + ((type == BloomFilterType.SCALABLE) ? 50 : 500)));
		if (type == BloomFilterType.WINDOWED) {
			settings.add("window=24h");
		}
		return settings;
	}

	static ApplicationContextRunner application(BloomFilterType type, Path snapshot, InstantSource time) {
		return with(with(FilterContexts.empty(), settings(type).toArray(String[]::new)),
				"snapshot.location=" + snapshot)
			.withPropertyValues("bloom.defaults.rebuild.grace=0s")
			.withBean(Clock.class, () -> time.withZone(ZoneOffset.UTC));
	}

	static InstantSource runningFrom(Instant start) {
		return InstantSource.offset(InstantSource.system(), Duration.between(Instant.now(), start));
	}

	static String fileName(Enum<?> constant) {
		return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
	}

	static void assertLacks(BloomFilter filter, List<String> keys) {
		assertThat(keys.stream().filter(filter::mightContain).limit(5)).as("keys reported present").isEmpty();
	}

}
