package dev.bloomstarter.lists;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.actuate.BloomFiltersEndpoint;
import dev.bloomstarter.internal.advice.NamedFilters;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.Publisher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.MapPropertySource;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

@ExtendWith(OutputCaptureExtension.class)
class ListSettingsTests {

	@TempDir
	Path directory;

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			source.column=1                                              | source.column    | reads no list
			source.location=k source.column=0                            | source.column    | number from 1
			source.location=k source.format=hosts source.column=1        | source.column    | no effect
			source.location=k source.delimiter=::                        | source.delimiter | one character
			source.location=k source.delimiter=; source.comment=;        | source.comment   | the delimiter
			source.location=k source.min-count=2                         | source.min-count | pwned
			source.location=k source.max-bad-lines=101%                  | source.max-bad-lines | such as 1%
			source.location=k source.headers.key=a                       | source.headers   | not at an http
			source.location=http://127.0.0.1 source.headers.Host=a       | source.headers   | cannot be sent
			source.location=k source.follow=0s                           | source.follow    | is 0
			source.location=k source.follow=1s type=windowed window=1h   | source.follow    | would forget
			source.location=k source.follow=1s backend=redis             | source.follow    | rebuild.cron
			source.location=k source.follow=1s max-staleness=9s          | max-staleness    | no effect
			snapshot.refresh=1s                                          | snapshot.location | is missing
			snapshot.refresh=1s snapshot.location=k                      | snapshot.refresh | read-only
			snapshot.refresh=1s snapshot.location=classpath:k source.location=k | snapshot.refresh | beside a source
			snapshot.refresh=1s snapshot.location=classpath:k backend=redis | snapshot.refresh | Redis
			""")
	void refuses(String settings, String setting, String reason) {
		assertThat(failure(inMemory(settings.split(" ")), InvalidSettingException.class))
			.hasMessageContainingAll("bloom.filters.keys." + setting + " ", reason);
	}

	@Test
	void aTabIsADelimiter() throws IOException {
		inMemory(list("1,2\ta,b"), "source.column=2")
			.withInitializer((context) -> context.getEnvironment()
				.getPropertySources()
				.addFirst(new MapPropertySource("yaml", Map.of("bloom.filters.keys.source.delimiter", "\t"))))
			.run((context) -> assertHolds(ready(context), List.of("a,b")));
	}

	@Test
	void defaultsThatDoNotSuitAFilterAreNotInherited() throws IOException {
		stored(directory, list("0.0.0.0 a"), "source.format=hosts")
			.withPropertyValues("bloom.defaults.source.column=2", "bloom.defaults.snapshot.refresh=1s")
			.run((context) -> assertThat(ready(context).add("a")).isFalse());
		inMemory(list("1,a"), "source.column=2").withPropertyValues("bloom.defaults.source.format=hosts")
			.run((context) -> assertHolds(ready(context), List.of("a")));
	}

	@Test
	void aSnapshotOfWholeLinesDoesNotHideAMissingSetting(CapturedOutput output) throws IOException {
		ApplicationContextRunner runner = stored(directory, list("0.0.0.0 ads.example"));
		with(runner, "source.format=lines")
			.run((context) -> assertHolds(ready(context), List.of("0.0.0.0 ads.example")));
		runner.run((context) -> assertThatExceptionOfType(BloomFilterUnavailableException.class)
			.isThrownBy(() -> FilterContexts.filter(context).mightContain("ads.example"))
			.withMessageContaining("source.format to hosts"));
		assertThat(output).contains("source.format to hosts").doesNotContain("ads.example");
		with(runner, "source.format=hosts").run((context) -> assertHolds(ready(context), List.of("ads.example")));
	}

	@Test
	void theEndpointCountsSkippedLines() throws IOException {
		inMemory(list("0.0.0.0 a.example\n".repeat(200) + "a stray\nline, too"), "source.format=hosts")
			.run((context) -> {
				assertHolds(ready(context), List.of("a.example"));
				assertThat(status(context).source().badLines()).isEqualTo(2);
				assertThat(new BloomFiltersEndpoint(FilterContexts.registry(context), new NamedFilters(context))
					.filter("keys")).hasFieldOrPropertyWithValue("source.badLines", 2L);
			});
	}

	@Test
	void hashesNeedNoSizeAndAreFoundInEitherCase() throws IOException {
		Files.writeString(directory.resolve("28776.txt"),
				"CE46C72722DDF698E50697C7E6B410AD328:12\r\n" + "0".repeat(35) + ":1");
		String hash = "28776CE46C72722DDF698E50697C7E6B410AD328";
		with(FilterContexts.empty(), "source.location=" + directory, "source.format=pwned", "source.min-count=2")
			.run((context) -> {
				assertHolds(FilterContexts.filter(context), List.of(hash, hash.toLowerCase(Locale.ROOT)));
				assertThat(FilterContexts.filter(context).mightContain("28776" + "0".repeat(35))).isFalse();
			});
	}

	@Test
	void aDownloadThatIsAPageIsRefused() throws IOException {
		try (Publisher publisher = new Publisher(directory.resolve("page"))) {
			publisher.publish("\uFEFF\n<!DOCTYPE HTML>\n<title>Sign in</title>");
			inMemory("source.location=" + publisher.location(true)).run((context) -> {
				until(() -> status(context).state() == BloomFilterState.UNAVAILABLE);
				assertThat(status(context).reason()).contains("HTML page").doesNotContain("hunter2");
			});
		}
	}

	private String list(String text) throws IOException {
		return "source.location=" + Files.writeString(directory.resolve("list.txt"), text);
	}

}
