package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.core.io.DefaultResourceLoader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatNoException;

class ListFilesTests {

	@TempDir
	Path directory;

	@Test
	void readsEachVisibleFileOfAZipWithItsOwnHeader() throws Exception {
		TextFileSource source = zip(Lists.zip("lists/", "", "lists/a.csv", "id,name\n1,a", "__MACOSX/lists/._a.csv",
				"\0", "b.csv", "name;id\nb;2"));
		assertThat(Lists.keys(source)).containsExactly("a", "b");
		assertThat(source.readAll((key) -> {
		})).isEqualTo(source.fingerprint());
	}

	@Test
	void aZipThatIsCutAtAnyLengthIsRefusedOrWhole() throws Exception {
		byte[] whole = Lists.zip("a.csv", "name\na", "b.csv", "name\nb");
		int endRecord = whole.length - 22;
		for (int length = 0; length < endRecord; length++) {
			TextFileSource source = zip(Arrays.copyOf(whole, length));
			assertThatIOException().as("%d bytes", length)
				.isThrownBy(() -> Lists.keys(source))
				.withMessageContaining("list.zip");
		}
		assertThat(Lists.keys(zip(whole))).containsExactly("a", "b");
	}

	@Test
	void aFailureInAZipNamesItsFile() {
		assertThatIOException().isThrownBy(() -> Lists.keys(zip(Lists.zip("a.csv", "name\na", "b.csv", "name\n\"b"))))
			.withMessageContaining("list.zip (b.csv) cannot be read at line 2");
		assertThatIOException().isThrownBy(() -> Lists.keys(zip(Lists.zip("lists/", ""))))
			.withMessageContaining("no file");
	}

	@Test
	void aPatternReadsTheFilesThatItMatchesNow() throws Exception {
		Path lists = Files.createDirectories(directory.resolve("my lists/deeper.txt")).getParent();
		for (String name : List.of("b.txt", "a.txt", "c.csv", ".hidden.txt", "deeper.txt/d.txt")) {
			Files.writeString(lists.resolve(name), name);
		}
		TextFileSource source = Lists.source("file:" + lists + "/*.txt", "");
		assertThat(Lists.keys(source)).containsExactly("a.txt", "b.txt");
		assertThat(Lists.keys(Lists.source(Path.of("").toAbsolutePath().relativize(lists) + "/**/*.txt", "")))
			.containsExactly("a.txt", "b.txt", "deeper.txt/d.txt");
		String before = source.fingerprint();
		Files.delete(lists.resolve("a.txt"));
		assertThat(source.fingerprint()).isNotNull().isNotEqualTo(before);
		assertThat(Lists.keys(source)).containsExactly("b.txt");
		Files.write(lists.resolve("e.txt"), new byte[] { 'a', '\n', -1 });
		assertThatIOException().isThrownBy(() -> Lists.keys(source))
			.withMessageContaining("e.txt is not UTF-8 text at line 2");
		assertThatIOException().isThrownBy(() -> Lists.keys(Lists.source(lists + "/*.tsv", "")))
			.withMessageContainingAll("*.tsv", "no file matches");
	}

	@Test
	void aDirectoryIsItsVisibleFiles() throws Exception {
		for (String name : List.of("b.txt", "a.conf", ".hidden")) {
			Files.writeString(directory.resolve(name), name);
		}
		assertThat(Lists.keys(Lists.source(directory, ""))).containsExactly("a.conf", "b.txt");
	}

	@Test
	void aPatternWorksInAJarOnTheClassPath() throws Exception {
		Path jar = Files.write(directory.resolve("lists.jar"),
				Lists.zip("lists/", "", "lists/a.txt", "a", "lists/b.txt", "b", "lists/c.csv", "c"));
		try (URLClassLoader loader = new URLClassLoader(new URL[] { jar.toUri().toURL() }, null)) {
			ListLocation location = new ListLocation("classpath:lists/*.txt", Map.of(),
					new DefaultResourceLoader(loader));
			assertThat(Lists.keys(new TextFileSource(location, Lists.format("")))).containsExactly("a", "b");
		}
	}

	@Test
	void aFollowedListThatChangesDuringItsReadIsRefused() throws Exception {
		Path file = Files.writeString(directory.resolve("list.txt"), "a\n");
		FollowedList list = new FollowedList(Lists.location(file), Lists.format(""), Duration.ofSeconds(1));
		assertThatIOException()
			.isThrownBy(() -> list.readAll((key) -> assertThatNoException()
				.isThrownBy(() -> Files.writeString(file, "b\n", StandardOpenOption.APPEND))))
			.withMessageContaining("changed while it was read");
		assertThat(Lists.keys(list)).containsExactly("a", "b");
	}

	private TextFileSource zip(byte[] bytes) throws IOException {
		return Lists.source(Files.write(directory.resolve("list.zip"), bytes), "column=name");
	}

}
