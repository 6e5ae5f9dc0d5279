package dev.bloomstarter.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import dev.bloomstarter.memory.BloomFilters;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Builds range files of hashes in a tight heap, times that against only reading their
 * lines, and has an application serve the result. {@code -Dlines} sets the size; each
 * million takes 45 MB of the temporary directory.
 */
@Tag("slow")
class LargeListRunTests {

	private static final long LINES = Long.getLong("lines", 5_000_000);

	private static final int FILES = (int) Math.min(1 << 20, LINES / 90);

	private static final int ROUNDS = 3;

	// The JVM itself needs that much, which a quarter of a small filter is not.
	private static final long LEAST_SPARE_BYTES = 24 << 20;

	private static final int ABSENT_KEYS = 1_000_000;

	private static final HexFormat HEX = HexFormat.of().withUpperCase();

	@TempDir
	Path directory;

	@Test
	void buildsInATightHeapAndIsServed() throws Exception {
		writeList();
		long filterBytes = BloomFilters.builder().expectedInsertions(LINES).memoryBytesFor(BloomFilterType.STANDARD);
		// The JVM rounds a heap up to whole regions.
		long heap = (filterBytes + Math.max(filterBytes / 4, LEAST_SPARE_BYTES)) >> 21 << 21;
		System.out.printf("%,d lines in %,d files; filter %,d bytes; heap %,d bytes, %.2f times the filter%n", LINES,
				FILES, filterBytes, heap, (double) heap / filterBytes);
		String build = BloomTool.class.getName() + " build -q -o list.bloom --format pwned hashes";
		double[][] seconds = new double[3][ROUNDS];
		for (int round = 0; round < ROUNDS; round++) {
			seconds[0][round] = time(heap, OnlyReading.class.getName() + " hashes");
			seconds[1][round] = time(heap, build);
			seconds[2][round] = time(heap, build + " -n " + LINES);
		}
		Stream.of(seconds).forEach(Arrays::sort);
		List<String> work = List.of("only reading the lines", "build, counting the keys", "build, given the size");
		for (int i = 0; i < work.size(); i++) {
			System.out.printf("%-26s %6.2f s (%.2f to %.2f), %.2f times reading%n", work.get(i), seconds[i][ROUNDS / 2],
					seconds[i][0], seconds[i][ROUNDS - 1], seconds[i][ROUNDS / 2] / seconds[0][ROUNDS / 2]);
		}
		serve();
	}

	private void writeList() throws IOException {
		SplittableRandom hashes = new SplittableRandom(1);
		Path ranges = Files.createDirectory(directory.resolve("hashes"));
		long line = 0;
		for (int file = 0; file < FILES; file++) {
			StringBuilder text = new StringBuilder();
			for (; line * FILES / LINES == file; line++) {
				text.append(next(hashes)).append(':').append(1 + line % 999).append("\r\n");
			}
			Files.writeString(ranges.resolve(range(file) + ".txt"), text);
		}
	}

	private double time(long heap, String command) throws Exception {
		List<String> arguments = new ArrayList<>(
				List.of("-XX:+UseG1GC", "-Xmx" + heap, "-cp", System.getProperty("java.class.path")));
		arguments.addAll(List.of(command.split(" ")));
		Jvm run = Jvm.run(directory, "", arguments);
		assertThat(run.status()).as(run.output()).isZero();
		return run.time().toMillis() / 1000.0;
	}

	private void serve() {
		new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(BloomAutoConfiguration.class))
			.withPropertyValues("bloom.filters.leaked.snapshot.location=" + directory.resolve("list.bloom"),
					"bloom.filters.leaked.snapshot.read-only=true")
			.run((context) -> {
				BloomFilter filter = context.getBean(BloomFilter.class);
				SplittableRandom hashes = new SplittableRandom(1);
				assertThat(found(filter, hashes, LINES)).as("listed hashes found").isEqualTo(LINES);
				double rate = (double) found(filter, hashes, ABSENT_KEYS) / ABSENT_KEYS;
				assertThat(rate).as("false-positive rate").isLessThan(0.0105);
				System.out.printf("served: all %,d hashes found; false-positive rate %.4f%n", LINES, rate);
			});
	}

	private static long found(BloomFilter filter, SplittableRandom hashes, long count) {
		long found = 0;
		for (long i = 0; i < count; i++) {
			found += filter.mightContain(range((int) (i * FILES / count)) + next(hashes)) ? 1 : 0;
		}
		return found;
	}

	private static String range(int file) {
		return HEX.toHexDigits(file, 5);
	}

	private static String next(SplittableRandom hashes) {
		return HEX.toHexDigits(hashes.nextLong()) + HEX.toHexDigits(hashes.nextLong())
				+ HEX.toHexDigits(hashes.nextLong(), 3);
	}

	static final class OnlyReading {

		private OnlyReading() {
		}

		public static void main(String[] args) throws IOException {
			long characters = 0;
			try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(args[0]))) {
				for (Path file : files) {
					try (BufferedReader reader = Files.newBufferedReader(file)) {
						for (String line = reader.readLine(); line != null; line = reader.readLine()) {
							characters += line.length();
						}
					}
				}
			}
			System.out.println(characters);
		}

	}

}
