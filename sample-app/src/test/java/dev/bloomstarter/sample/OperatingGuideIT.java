package dev.bloomstarter.sample;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import static org.assertj.core.api.Assertions.assertThat;

/** Runs the settings and the commands of {@code docs/operating.md} on the sample. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs a shell")
class OperatingGuideIT {

@Test
void itsCommandsWorkWithItsSettings(@TempDir Path directory) throws Exception {
Programs.find("curl");
// Spring Boot reads this beside the sample's own.
Files.writeString(directory.resolve("application.yml"), blocks("yaml", "---\n"));
try (SampleProcess sample = new SampleProcess(directory)) {
Client client = sample.awaitClient();
client.awaitReady();
assertThat(client.get("/actuator/health/readiness").status()).isEqualTo(200);
Process shell = new ProcessBuilder("sh", "-ec", blocks("sh", "").replace("localhost:8080", "127.0.0.1:" + client.port())).redirectError(ProcessBuilder.Redirect.DISCARD).start();
assertThat(shell.getInputStream()).asString(StandardCharsets.UTF_8).containsSubsequence("{\"answer\":\"absent\",\"state\":\"READY\"", "\"contradictions\":0}", "\"state\":\"SUSPENDED\"");
assertThat(shell.waitFor()).isZero();
client.awaitReady();
}
}

private static String blocks(String language, String separator) throws IOException {
return Pattern.compile("(?s)```" + language + "\\R(.*?)```").matcher(Files.readString(Path.of("../docs/operating.md"))).results().map((block) -> block.group(1)).collect(Collectors.joining(separator));
}

}
