package dev.bloomstarter.sample;

import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** The dashboard and the alert rules, on a real Prometheus that scrapes the sample. */
class DashboardIT {

private static final Path DOCS = Path.of("../docs").toAbsolutePath();

@AutoClose
private static SampleProcess sample;

private static Process server;

private static Client application;

private static Client prometheus;

@BeforeAll
static void start(@TempDir Path directory) throws IOException {
File program = Programs.find("prometheus");
sample = new SampleProcess(directory, "--spring.datasource.url=jdbc:h2:mem:dashboard");
application = sample.awaitClient();
application.awaitReady();
Path settings = Files.writeString(directory.resolve("prometheus.yml"), """
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: ['%s']
scrape_configs: [{job_name: sample, metrics_path: /actuator/prometheus, static_configs: [{targets: ['127.0.0.1:%d']}]}]
""".formatted(DOCS.resolve("prometheus-rules.yml").normalize(), application.port()));
prometheus = new Client(RedisProfileIT.freePort());
server = new ProcessBuilder(program.getPath(), "--config.file=" + settings, "--storage.tsdb.path=" + directory.resolve("tsdb"), "--web.listen-address=127.0.0.1:" + prometheus.port()).redirectErrorStream(true).redirectOutput(directory.resolve("prometheus.log").toFile()).start();
}

@AfterAll
static void stop() {
if (server != null) { server.destroyForcibly().onExit().join(); }
}

@Test
void everyQueryOfTheDashboardHasFigures() {
JsonNode dashboard = JsonMapper.shared().readTree(DOCS.resolve("grafana-dashboard.json"));
assertThat(dashboard.get("panels").valueStream().filter((panel) -> panel.get("type").asString().equals("row")).map((row) -> row.get("title").asString())).containsExactly("Is it helping?", "Is it right?", "Is it the right size?");
assertThat(dashboard.findValuesAsString("expr")).hasSizeGreaterThan(10).allSatisfy((query) -> assertHasFigures(query.replace("$filter", ".*").replace("$job", ".*").replace("$__rate_interval", "1m").replace("$__range", "1h")));
}

@Test
void everyRuleRunsOnMetersThatTheSampleHasAndNoneFires() throws IOException {
Pattern.compile("bloom_\\w+").matcher(Files.readString(DOCS.resolve("prometheus-rules.yml"))).results().map(MatchResult::group).forEach(DashboardIT::assertHasFigures);
await().atMost(Client.PATIENCE).untilAsserted(() -> assertThat(prometheus.get("/api/v1/rules").json().at("/data/groups/0/rules").valueStream()).hasSizeGreaterThan(10).allSatisfy((rule) -> {
assertThat(rule.get("health").asString()).isEqualTo("ok");
assertThat(rule.get("state").asString()).as(rule.get("name").asString()).isEqualTo("inactive");
}));
}

private static void assertHasFigures(String query) {
await().atMost(Duration.ofSeconds(30)).pollDelay(Duration.ZERO).ignoreExceptions().untilAsserted(() -> {
application.check(UUID.randomUUID() + "@example.com");
JsonNode reply = prometheus.get("/api/v1/query?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8)).json();
assertThat(reply.at("/data/result").valueStream()).as("%s gave %s", query, reply).anyMatch((series) -> !series.at("/value/1").asString().equals("NaN"));
});
}

}
