package dev.bloomstarter.release;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Set;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.ClassPathResource;

import static org.assertj.core.api.Assertions.assertThat;

/** Holds the routes, fields, health details and meters against those of each release. */
class ReleasedMonitoringTests {

	private static MonitoredApplication application;

	@BeforeAll
	static void start(@TempDir Path directory) throws IOException {
		application = new MonitoredApplication(directory);
	}

	@AfterAll
	static void stop() {
		application.close();
	}

	@Test
	void everyRouteKeepsItsStatusAndFields() throws Exception {
		Set<String> responses = application.responses();
		assertKept("responses-0.1.0.txt", responses);
		assertKept("responses-0.2.0.txt", responses);
	}

	@Test
	void everyMeterKeepsItsNameKindUnitAndTags() throws IOException {
		assertKept("meters-0.1.0.txt", application.meters());
		assertKept("meters-0.2.0.txt", application.meters());
	}

	private void assertKept(String list, Set<String> current) throws IOException {
		assertThat(new ClassPathResource(list, getClass()).getContentAsString(StandardCharsets.UTF_8).lines())
			.isNotEmpty()
			.filteredOn((line) -> !current.contains(line))
			.as("lines of %s that are gone or changed", list)
			.isEmpty();
	}

}
