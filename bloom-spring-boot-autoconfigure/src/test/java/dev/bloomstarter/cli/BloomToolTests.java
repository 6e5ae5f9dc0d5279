package dev.bloomstarter.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.jayway.jsonpath.JsonPath;
import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.memory.BloomFilterBuilder;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.scenario.ScriptedServer;
import dev.bloomstarter.store.SnapshotSlot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;

class BloomToolTests {

	@TempDir
	Path directory;

	private StringWriter out;

	private StringWriter err;

	@ParameterizedTest
	@ValueSource(strings = { "", "-n 20000", "--hash murmur3", "--hash sha256 --hash-seed 7 -n 20000",
			"--type counting", "--type scalable -n 100", "--memory 1MB" })
	void buildsWhatTheLibraryReads(String options) throws IOException {
		List<String> keys = Stream
			.concat(IntStream.range(0, 15_000).mapToObj((index) -> "key " + index),
					Stream.of("Zoë", "42", "x".repeat(200), "y".repeat(60_000)))
			.toList();
		String table = keys.stream().map((key) -> "1;" + key).collect(Collectors.joining("\r\n"));
		String rate = options.contains("memory") ? " " : " -p 1e-9 ";
		assertThat(run(table, "build -o ~/out --column 2" + rate + options)).as("%s", err).isZero();
		assertThat(err.toString()).contains("15,004 keys");
		Path file = directory.resolve("out");
		BloomFilter filter = options.contains("counting") ? BloomFilters.loadCounting(file) : BloomFilters.load(file);
		assertThat(filter.mightContainEach(keys)).containsOnly(true);
		assertThat(filter.mightContainEach(List.of("key 15000", "zoë", "1;key 1"))).containsOnly(false);
		assertThat(directory.toFile().list()).containsExactlyInAnyOrder("out", "out.lock", "out.owner");
	}

	@Test
	void countsTheKeysOfFilesPatternsAndStandardInput() throws IOException {
		Files.writeString(directory.resolve("a.txt"), "0.0.0.0 A.example b.example");
		Files.writeString(directory.resolve("c.hosts"), "# heading\n0.0.0.0 c.example");
		assertThat(
				run("0.0.0.0 d.example", "build -q -o ~/out -p 1e-9 --format HOSTS --ignore-case ~/a.txt ~/*.hosts -"))
			.isZero();
		assertThat(err.toString()).isEmpty();
		assertThat(run("", "check ~/out a.example b.example C.example d.example e.example")).isZero();
		assertThat(out.toString().lines()).containsExactly("a.example", "b.example", "C.example", "d.example");
		assertThat(BloomFilters.load(directory.resolve("out")).stats().expectedInsertions()).isEqualTo(4);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			''      | a z          | 0 | a
			''      | z            | 1 | ''
			''      | -- -dash @at | 0 | -dash @at
			''      | -v a z       | 0 | z
			''      | -v a         | 1 | ''
			''      | -q a         | 0 | ''
			''      | -c z         | 1 | 0
			''      | ''           | 1 | ''
			z a     | ''           | 0 | a
			1,a 2,z | --column 2   | 0 | a
			1,a 2   | --column 2   | 2 | a
			''      | Zo\uFFFD     | 2 | ''
			""")
	void checksAsGrepDoes(String input, String arguments, int status, String printed) {
		run("a\n-dash\n@at", "build -o ~/out -p 1e-9");
		assertThat(run(input.replace(' ', '\n'), "check ~/out " + arguments)).isEqualTo(status);
		assertThat(String.join(" ", out.toString().lines().toList())).isEqualTo(printed);
	}

	@Test
	void inspectsWithoutShowingTheSeed() {
		run("a\nb", "build -o ~/out -n 1000 -p 0.001 --hash-seed 987654321 --ignore-case");
		assertThat(run("", "inspect ~/out")).isZero();
		assertThat(out.toString()).containsPattern("estimated-insertions +2\\R").doesNotContain("987654321");
		assertThat(run("", "inspect --json ~/out")).isZero();
		assertThat(JsonPath.<Map<String, Object>>read(out.toString(), "$")).containsEntry("type", "standard")
			.containsEntry("expectedInsertions", 1000)
			.containsEntry("falsePositiveProbability", 0.001)
			.containsEntry("seeded", true)
			.containsEntry("ignoreCase", true)
			.containsKeys("fillRatio", "estimatedFalsePositiveProbability", "savedAt");
	}

	@ParameterizedTest
	@ValueSource(strings = { "inspect ~/out", "check ~/out z", "merge -o ~/both ~/out ~/out" })
	void aDamagedSnapshotIsAnError(String command) throws IOException {
		run("a", "build -o ~/out");
		byte[] bytes = Files.readAllBytes(directory.resolve("out"));
		bytes[90] ^= 1;
		Files.write(directory.resolve("out"), bytes);
		assertThat(run("", command)).isEqualTo(2);
		assertThat(err.toString()).contains("out: The snapshot is corrupt");
		assertThat(out.toString()).isEmpty();
	}

	@Test
	void mergesSnapshotsOfOneShape() {
		run("a", "build -o ~/a -n 100 -p 1e-9");
		run("b", "build -o ~/b -n 100 -p 1e-9");
		run("c", "build -o ~/c -n 9000 -p 1e-9");
		assertThat(run("", "merge -o ~/a ~/a ~/b")).isZero();
		assertThat(run("", "merge -o ~/a ~/a ~/c")).isEqualTo(2);
		assertThat(err.toString()).contains("expected-insertions is 100");
		run("", "check ~/a a b c");
		assertThat(out.toString().lines()).containsExactly("a", "b");
	}

	@Test
	void plansWhatTheBuilderWouldTakeAndMoreThanTheHeap() {
		BloomFilterBuilder builder = BloomFilters.builder()
			.expectedInsertions(1_000_000)
			.falsePositiveProbability(0.001);
		assertThat(planned("-n 1000000 -p 0.001")).isEqualTo(builder.memoryBytesFor(BloomFilterType.STANDARD));
		assertThat(planned("-n 1000000 -p 0.001 --counter-bits 8"))
			.isEqualTo(builder.counterBits(8).memoryBytesFor(BloomFilterType.COUNTING));
		assertThat(planned("-n 12000000000")).isGreaterThan(14_000_000_000L);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			build -o ~/out -n 0                     | --expected-insertions is 0
			build -o ~/out -p 2                     | --false-positive-probability is 2.0
			build -o ~/out -p 0.1 --memory 1MB      | --memory is set beside
			build -o ~/out --counter-bits 8         | --counter-bits has no effect
			build -o ~/out --column 0               | --column is 0
			build -o ~/out --column owner           | Correct --column
			build -o ~/out --min-count 2            | set --format to pwned
			build -o ~/out -H secret                | --header has no colon
			build -o ~/out -H Host:secret           | --header has a header
			build -o ~/out -n 10 ~/list             | Raise --expected-insertions
			build -o ~/out ~/list ~/missing         | missing cannot be read: it does not exist
			build -o ~/out s3://bucket/list         | no path and no http
			build -o ~/out --comment a              | the lists have no key
			build -o ~/list                         | exists and is no snapshot
			build -o ~                              | is a directory
			plan -n 1000000000000000                | --expected-insertions
			check ~/missing a                       | missing: it does not exist
			check                                   | Missing required parameter
			""")
	void aMistakeIsNamedAndLosesNothing(String command, String reason) throws IOException {
		String list = IntStream.range(0, 2000).mapToObj(Integer::toString).collect(Collectors.joining("\n"));
		Files.writeString(directory.resolve("list"), list);
		run("old", "build -o ~/out");
		byte[] old = Files.readAllBytes(directory.resolve("out"));
		assertThat(run("a", command)).isEqualTo(2);
		assertThat(err.toString()).contains(reason).doesNotContain("\tat ", "secret");
		assertThat(directory.resolve("out")).hasBinaryContent(old);
		assertThat(directory.resolve("list")).hasContent(list);
	}

	@Test
	void speaksInTermsOfItsOptions() {
		assertThat(run("0.0.0.0 a.example", "build -q -o ~/out")).isEqualTo(2);
		assertThat(err.toString()).contains("Set --format to hosts");
		assertThat(run("a.example\na stray", "build -q -o ~/out --format hosts")).isEqualTo(2);
		assertThat(err.toString()).contains("line 2", "raise --max-bad-lines");
		assertThat(run("a.example\na stray", "build -q -o ~/out --format hosts --max-bad-lines 1")).isZero();
		assertThat(err.toString()).contains("Bad lines that were skipped: 1");
		assertThat(run("1,a\n2,", "build -q -o ~/out --column 2")).isZero();
		assertThat(err.toString()).contains("column is empty: 1");
	}

	@Test
	void sendsHeadersFromArgumentsAndFromAFile() throws IOException {
		Files.writeString(directory.resolve("headers"), "Authorization: Bearer a:b\r\n\r\n");
		try (ScriptedServer server = new ScriptedServer()) {
			server.answer((request) -> ScriptedServer.reply(
					(request.contains("Authorization: Bearer a:b") && request.contains("X-Key: 1")) ? 200 : 401, "a"));
			assertThat(run("", "build -o ~/out -p 1e-9 -H @~/headers --header X-Key:1 " + server.url("/")))
				.as("%s", err)
				.isZero();
		}
		run("", "check ~/out a b");
		assertThat(out.toString().lines()).containsExactly("a");
	}

	@Test
	void leavesTheSnapshotOfARunningWriterAlone() throws IOException {
		try (SnapshotSlot slot = SnapshotFiles.STORE.slot(directory.resolve("out").toString())) {
			slot.claim(Duration.ZERO);
			assertThat(run("a", "build -o ~/out")).isEqualTo(2);
		}
		assertThat(directory.resolve("out")).doesNotExist();
	}

	private long planned(String options) {
		assertThat(run("", "plan --json " + options)).isZero();
		return JsonPath.<Number>read(out.toString(), "$.memoryBytes").longValue();
	}

	/** In the command, a tilde stands for the directory. */
	private int run(String input, String command) {
		out = new StringWriter();
		err = new StringWriter();
		return BloomTool.run(new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)), new PrintWriter(out),
				new PrintWriter(err),
				Stream.of(command.split(" +"))
					.map((word) -> word.replace("~", directory.toString()))
					.toArray(String[]::new));
	}

}
