package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.snapshot.SnapshotFailure;
import dev.bloomstarter.scenario.TableSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

import static dev.bloomstarter.scenario.FilterContexts.empty;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@ExtendWith(OutputCaptureExtension.class)
public class BadSettingsTests {

	@TempDir
	Path directory;

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			expected-insertion=5                            | expected-insertion         | not a known setting
			snapshot.lock.timeout=5s                        | snapshot.lock.timeout      | not a known setting
			snapshot.intervall=5s                           | snapshot.intervall         | not a known setting
			expected-insertions=                            | expected-insertions        | is missing
			expected-insertions=0                           | expected-insertions        | is 0
			expected-insertions=-1                          | expected-insertions        | is -1
			expected-insertions=1000000000000000000;hash=xxh128 | expected-insertions    | 16 GiB
			false-positive-probability=0                    | false-positive-probability | is 0.0
			false-positive-probability=1                    | false-positive-probability | is 1.0
			false-positive-probability=NaN                  | false-positive-probability | is NaN
			false-positive-probability=1e-20                | false-positive-probability | 64-bit hash
			memory=1MB                                      | memory                     | beside
			memory=0;false-positive-probability=            | memory                     | above 0
			memory=8B;false-positive-probability=           | memory                     | too little
			max-memory=1KB                                  | expected-insertions        | max-memory
			type=counting;counter-bits=5                    | counter-bits               | is 5
			counter-bits=8                                  | counter-bits               | type to counting
			type=windowed                                   | window                     | is missing
			type=windowed;window=0s                         | window                     | 10 milliseconds
			window=1h                                       | window                     | type to windowed
			hash-seed=s3cret                                | hash-seed                  | not a number
			snapshot.location=s3://bucket/keys              | snapshot.location          | scheme 's3:'
			snapshot.location=classpath:k;snapshot.interval=1m | snapshot.location       | never be written
			snapshot.location=classpath:k;snapshot.read-only=false | snapshot.location   | never be written
			snapshot.location=;snapshot.interval=1m         | snapshot.location          | is missing
			snapshot.interval=1m;snapshot.cron=0 * * * * *  | snapshot.cron              | beside
			snapshot.interval=0s                            | snapshot.interval          | is 0
			snapshot.interval=-1s                           | snapshot.interval          | 100 years
			snapshot.cron=* * * * *                         | snapshot.cron              | six fields
			snapshot.cron=0 0 0 30 2 *                      | snapshot.cron              | never comes
			snapshot.on-invalid=rebuild                     | snapshot.on-invalid        | no source
			rebuild.cron=0 0 3 * * *                        | rebuild.cron               | no source
			source.sql=select 1                             | source.sql                 | no DataSource
			source.catch-up-sql=select :since               | source.sql                 | is missing
			source.sql=select 1;source.catch-up-sql=select 1 | source.catch-up-sql       | :since
			source.sql=select 1;source.location=keys.txt    | source                     | more than one
			source.location=s3://bucket/keys                | source.location            | scheme
			source.on-restore=always                        | source.on-restore          | no source
			source.bean=nothing                             | source.bean                | no BloomFilterSource bean
			""")
	void namesThePropertyAndTheCure(String settings, String property, String message) {
		InvalidSettingException refusal = failure(stored(directory, settings.split(";", -1)),
				InvalidSettingException.class);
		assertThat(refusal.setting()).isEqualTo("bloom.filters.keys." + property);
		assertThat(refusal).hasMessageContaining(message).hasMessageNotContaining("s3cret");
		assertThat(refusal.cure()).isNotBlank();
	}

	@Test
	void namesTheDefaultThatIsAtFault() {
		assertThat(failure(empty().withPropertyValues("bloom.defaults.expected-insertions=-5", "bloom.filters.keys="),
				InvalidSettingException.class))
			.hasMessageStartingWith("bloom.defaults.expected-insertions is -5 (for filter 'keys')");
	}

	@Test
	void refusesMoreThanTheHeap() {
		ApplicationContextRunner runner = inMemory("false-positive-probability=", "type=windowed", "window=1h",
				"memory=" + Math.min(Runtime.getRuntime().maxMemory() * 2, 45L << 30));
		assertThat(failure(runner, InvalidSettingException.class)).hasMessageContaining("bloom.filters.keys.memory")
			.hasMessageContaining("-Xmx");
	}

	@ParameterizedTest
	@ValueSource(strings = { "bloom.filter.keys.expected-insertions=5", "bloom.health.down=true",
			"bloom.filters[../x].expected-insertions=5" })
	void refusesUnknownKeysAndUnsafeNames(String property) {
		assertThat(failure(empty().withPropertyValues(property), InvalidSettingException.class)).message()
			.containsAnyOf("not a known setting", "not a valid name");
	}

	@Test
	void refusesTwoFiltersOnOneLocation() {
		assertThat(failure(
				stored(directory).withPropertyValues("bloom.filters.other.expected-insertions=5",
						"bloom.filters.other.snapshot.location=file:" + directory + "/x/../keys.bloom"),
				InvalidSettingException.class))
			.hasMessageContainingAll("'keys'", "'other'", "{name}");
	}

	@Test
	void refusesAPathThatCanNeverBeWritten() throws IOException {
		Path file = Files.createFile(directory.resolve("file"));
		assertThat(failure(stored(file), SnapshotFailure.class)).hasMessageContainingAll("cannot be written",
				"bloom.filters.keys.snapshot.location");
		assertThat(failure(inMemory("snapshot.location=" + directory), SnapshotFailure.class))
			.hasMessageContaining("is a directory");
	}

	@Test
	void refusesASourceBeanThatFeedsNoFilter() {
		assertThat(failure(inMemory().withBean("users", BloomFilterSource.class, () -> new TableSource(List.of())),
				InvalidSettingException.class))
			.hasMessageContaining("'users' for no filter");
	}

	@Test
	void printsAFailureAnalysis(CapturedOutput output) throws IOException {
		assertThatThrownBy(() -> application().run("--bloom.filters.keys.expected-insertions=0")).isNotNull();
		assertThat(output).contains("APPLICATION FAILED TO START", "bloom.filters.keys.expected-insertions is 0.",
				"Give a number above 0.");
		Path file = Files.writeString(directory.resolve("keys.bloom"), "something else");
		assertThatThrownBy(() -> application().run("--bloom.filters.keys.expected-insertions=5",
				"--bloom.filters.keys.snapshot.location=" + file))
			.isNotNull();
		assertThat(output.getAll())
			.containsPattern("(?s)Description:\\s+The snapshot of .* is invalid.*Action:\\s+Put a good copy");
	}

	public static SpringApplication application() {
		return new SpringApplicationBuilder(Application.class).web(WebApplicationType.NONE).build();
	}

	@ImportAutoConfiguration(BloomAutoConfiguration.class)
	static class Application {

	}

}
