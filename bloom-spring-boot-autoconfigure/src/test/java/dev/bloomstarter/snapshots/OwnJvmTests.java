package dev.bloomstarter.snapshots;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.memory.ChildJvm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

import static org.assertj.core.api.Assertions.assertThat;

/** Applications that need a class path or a heap of their own. */
class OwnJvmTests {

	private static final Pattern REQUIRED = Pattern
		.compile("(test-)?classes|(zero-allocation-hashing|fastcsv|jspecify|commons-logging"
				+ "|micrometer-(observation|commons)|spring-(core|beans|context|aop|expression|boot|boot-autoconfigure))-\\d.*");

	@TempDir
	Path directory;

	@Test
	void worksWithNoOptionalDependency() throws Exception {
		assertThat(run("-Xmx64m", "--bloom.filters.keys.expected-insertions=1000"))
			.contains("file key true, added key true, other key false", "rebuilt");
		assertThat(directory.resolve("keys.bloom")).exists();
	}

	@Test
	void loadsInPlaceButRefusesARebuildThatDoesNotFit() throws Exception {
		assertThat(run("-Xmx160m", "--bloom.filters.keys.expected-insertions=70000000"))
			.contains("file key true, added key true, other key false", "no room for a second filter", "still READY")
			.doesNotContain("OutOfMemoryError");
	}

	private String run(String heap, String sizing) throws Exception {
		Files.writeString(directory.resolve("keys.txt"), "file key\n");
		String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
			.filter((entry) -> REQUIRED.matcher(new File(entry).getName()).matches())
			.collect(Collectors.joining(File.pathSeparator));
		return ChildJvm.run(directory, heap, "-cp", classPath, Application.class.getName(), sizing,
				"--bloom.filters.keys.source.location=keys.txt", "--bloom.filters.keys.snapshot.location=keys.bloom",
				"--bloom.filters.keys.rebuild.grace=0s");
	}

	@EnableAutoConfiguration
	static class Application {

		public static void main(String[] arguments) {
			try (ConfigurableApplicationContext context = SpringApplication.run(Application.class, arguments)) {
				BloomFilterRegistry registry = context.getBean(BloomFilterRegistry.class);
				BloomFilter keys = registry.get("keys");
				keys.add("added key");
				while (registry.status("keys").state() != BloomFilterState.READY) {
					Thread.onSpinWait();
				}
				System.out.printf("file key %s, added key %s, other key %s%n", keys.mightContain("file key"),
						keys.mightContain("added key"), keys.mightContain("other key"));
				try {
					registry.rebuild("keys").join();
					System.out.println("rebuilt");
				}
				catch (IllegalStateException ex) {
					System.out.println(ex.getMessage() + " It is still " + registry.status("keys").state());
				}
			}
		}

	}

}
