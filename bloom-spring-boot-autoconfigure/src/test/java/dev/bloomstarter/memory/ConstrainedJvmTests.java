package dev.bloomstarter.memory;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.InvalidSnapshotException;

import static org.assertj.core.api.Assertions.assertThat;

/** Runs the nested programs in JVMs that are short of heap or deny {@code Unsafe}. */
class ConstrainedJvmTests {

	@TempDir
	private Path directory;

	@Test
	void hugeLengthIsRefusedBeforeAnythingIsAllocated() throws Exception {
		assertThat(
				ChildJvm.run(directory, "-Xmx64m", "-XX:+ExitOnOutOfMemoryError", HugeLength.class.getName()).lines())
			.containsExactly("STANDARD TOO_LARGE TRUNCATED", "COUNTING TOO_LARGE TRUNCATED",
					"SCALABLE TOO_LARGE TRUNCATED", "WINDOWED TOO_LARGE TRUNCATED");
	}

	@Test
	void fullHeapGivesTypedErrorsAndLosesNoKey() throws Exception {
		assertThat(ChildJvm.run(directory, "-Xmx64m", FullHeap.class.getName())).contains("the heap's maximum",
				"more than the heap has room for", "load: TOO_LARGE", "scalable: 1 layer, all found true");
	}

	@Test
	void savingAndLoadingNeedNoSecondCopy() throws Exception {
		assertThat(ChildJvm.run(directory, "-Xmx300m", LargeFilter.class.getName()).lines()).containsExactly(
				"STANDARD 200 MB 1000", "COUNTING 200 MB 1000", "SCALABLE 200 MB 1000", "WINDOWED 200 MB 1000");
	}

	@Test
	@EnabledForJreRange(minVersion = 23)
	void deniedUnsafeIsExplainedAndSha256Works() throws Exception {
		Files.write(directory.resolve("xxh3"), Fixtures.save(Fixtures.sized(100, 0.01).build()));
		List<String> lines = ChildJvm.run(directory, "--sun-misc-unsafe-memory-access=deny", EachHash.class.getName())
			.lines()
			.toList();
		assertThat(lines).hasSize(6).contains("SHA256 found 100");
		assertThat(lines).filteredOn((line) -> !line.startsWith("SHA256"))
			.allSatisfy((line) -> assertThat(line).contains("--sun-misc-unsafe-memory-access=allow", "hash: sha256"));
	}

	private static byte[] claiming(BloomFilterType type, long bytes) {
		return new Forgery(Fixtures.save(Fixtures.build(type, 10, 0.01))).claim(type, bytes).sealed();
	}

	private static String reason(Callable<BloomFilter> load) throws Exception {
		try {
			return "loaded " + load.call();
		}
		catch (InvalidSnapshotException ex) {
			return ex.reason().name();
		}
	}

	static final class HugeLength {

		public static void main(String[] args) throws Exception {
			for (BloomFilterType type : BloomFilterType.values()) {
				// Just within the heap's maximum, so that only the file's length can
				// refuse it.
				long nearlyAll = ((type == BloomFilterType.WINDOWED) ? 21L : 63L) << 20;
				Path file = Files.write(Path.of("claim"), claiming(type, nearlyAll));
				System.out.println(type + " " + reason(() -> Fixtures.load(type, claiming(type, 8L << 30))) + " "
						+ reason(() -> (type == BloomFilterType.COUNTING) ? BloomFilters.loadCounting(file)
								: BloomFilters.load(file)));
			}
		}

	}

	static final class FullHeap {

		static BloomFilter ballast;

		public static void main(String[] args) throws Exception {
			ballast = ofBytes(50 << 20).build();
			for (long bytes : new long[] { 100 << 20, 30 << 20 }) {
				try {
					System.out.println("built " + ofBytes(bytes).build());
				}
				catch (InvalidSettingException ex) {
					System.out.println(ex.getMessage());
				}
			}
			System.out.println("load: " + reason(
					() -> Fixtures.load(BloomFilterType.STANDARD, claiming(BloomFilterType.STANDARD, 30 << 20))));
			BloomFilter scalable = Fixtures.sized(400_000, 1e-20).hash(HashAlgorithm.XXH128).buildScalable();
			boolean allFound = Fixtures.found(Fixtures.fill(scalable, 0, 401_000), 0, 402_000) == 401_000;
			System.out.println("scalable: " + scalable.stats().parts().size() + " layer, all found " + allFound);
		}

		private static BloomFilterBuilder ofBytes(long bytes) {
			return BloomFilters.builder().expectedInsertions(10_000_000).memoryBytes(bytes);
		}

	}

	static final class LargeFilter {

		public static void main(String[] args) throws IOException {
			Path file = Path.of("snapshot");
			for (BloomFilterType type : BloomFilterType.values()) {
				save(type, file);
				load(type, file);
				Files.delete(file);
			}
		}

		private static void save(BloomFilterType type, Path file) throws IOException {
			BloomFilterBuilder builder = BloomFilters.builder().expectedInsertions(50_000_000).memoryBytes(200_100_000);
			try (OutputStream out = Files.newOutputStream(file)) {
				Fixtures.fill(Fixtures.build(type, builder), 0, 1_000).save(out);
			}
		}

		private static void load(BloomFilterType type, Path file) throws IOException {
			BloomFilter filter = (type == BloomFilterType.COUNTING) ? BloomFilters.loadCounting(file)
					: BloomFilters.load(file);
			System.out.println(
					type + " " + filter.stats().memoryBytes() / 1_000_000 + " MB " + Fixtures.found(filter, 0, 2_000));
		}

	}

	static final class EachHash {

		public static void main(String[] args) throws IOException {
			for (HashAlgorithm hash : HashAlgorithm.values()) {
				try {
					BloomFilter filter = Fixtures.fill(Fixtures.sized(100, 1e-6).hash(hash).build(), 0, 100);
					filter.add("text");
					System.out.println(
							hash + " found " + Fixtures.found(Fixtures.restore(filter, new ManualClock()), 0, 200));
				}
				catch (InvalidSettingException ex) {
					System.out.println(ex.getMessage());
				}
			}
			try {
				System.out.println("loaded " + BloomFilters.load(Path.of("xxh3")));
			}
			catch (InvalidSettingException ex) {
				System.out.println(ex.getMessage());
			}
		}

	}

}
