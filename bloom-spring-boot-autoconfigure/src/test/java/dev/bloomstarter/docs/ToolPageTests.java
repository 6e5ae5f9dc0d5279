package dev.bloomstarter.docs;

import java.nio.file.Files;
import java.nio.file.Path;

import dev.bloomstarter.scenario.ToolShell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import static org.assertj.core.api.Assertions.assertThat;

/** Runs the examples of {@code docs/cli.md} as printed. */
@DisabledOnOs(OS.WINDOWS)
class ToolPageTests {

	@TempDir
	Path directory;

	@Test
	void theExamplesPrintWhatThePageShows() throws Exception {
		DocPage page = DocPage.read("docs/cli.md");
		Files.writeString(directory.resolve("hosts.txt"), "0.0.0.0 ads.example\n");
		String script = page.code("sh").replaceAll("(?m)^(mvn|alias) .*$", "");

		assertThat(ToolShell.run(directory, script)).startsWith("ads.example\n")
			.doesNotContain("example.org")
			.contains("\"ignoreCase\":true")
			.endsWith(page.code("text"));
	}

}
