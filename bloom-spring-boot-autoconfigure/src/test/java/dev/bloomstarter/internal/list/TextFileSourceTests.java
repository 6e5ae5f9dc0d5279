package dev.bloomstarter.internal.list;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.core.io.DefaultResourceLoader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

class TextFileSourceTests {

	private static final List<String> KEYS = List.of("alice", "Zoë Smith", "42");

	@TempDir
	Path directory;

	@ParameterizedTest
	@ValueSource(strings = { "alice\nZoë Smith\n42\n", "alice\r\nZoë Smith\r\n42\r\n", "alice\rZoë Smith\r42",
			"\uFEFFalice\nZoë Smith\n\uFEFF42", "\n\nalice\n \t\n\nZoë Smith\n42\n\n", " alice\t\nZoë Smith  \n42" })
	void filesAsPeopleSaveThemGiveTheSameKeys(String text) throws IOException {
		assertThat(read("keys.txt", text.getBytes(StandardCharsets.UTF_8))).isEqualTo(KEYS);
	}

	@Test
	void readsGzipAndRefusesOneThatIsCutShort() throws IOException {
		ByteArrayOutputStream bytes = new ByteArrayOutputStream();
		List<String> many = IntStream.range(0, 50_000).mapToObj((index) -> "key" + index).toList();
		try (OutputStream out = new GZIPOutputStream(bytes)) {
			out.write(String.join("\n", many).getBytes(StandardCharsets.UTF_8));
		}
		assertThat(read("keys.txt.GZ", bytes.toByteArray())).isEqualTo(many);
		assertThatIOException().isThrownBy(() -> read("cut.gz", Arrays.copyOf(bytes.toByteArray(), bytes.size() - 20)))
			.withMessageContaining("cut.gz cannot be read");
		assertThat(read("misnamed.txt", bytes.toByteArray())).isEqualTo(many);
		assertThatIOException().isThrownBy(() -> read("error.gz", "Not found".getBytes(StandardCharsets.UTF_8)))
			.withMessageContaining("not packed as its name says");
	}

	@ParameterizedTest
	@ValueSource(strings = { "UTF-16", "UTF-16LE", "UTF-16BE", "windows-1252" })
	void anotherCharsetIsRefusedUntilItIsNamed(String name) throws IOException {
		Charset charset = Charset.forName(name);
		byte[] bytes = String.join("\n", KEYS).getBytes(charset);
		assertThatIOException().isThrownBy(() -> read("keys.txt", bytes))
			.withMessageContainingAll("keys.txt is not UTF-8", "source.charset");
		assertThat(read("keys.txt", bytes, charset, true)).isEqualTo(KEYS);
	}

	@Test
	void asciiInUtf16IsRefusedThoughItsBytesAreValid() {
		assertThatIOException().isThrownBy(() -> read("keys.txt", "alice".getBytes(StandardCharsets.UTF_16LE)))
			.withMessageContaining("UTF-16");
	}

	@Test
	void aLineMayBeAsLongAsTheLimit() throws IOException {
		String longest = "x".repeat(ListText.MAX_LINE_LENGTH);
		assertThat(read("keys.txt", ("a\n" + longest + "\n" + longest).getBytes(StandardCharsets.UTF_8))).hasSize(3);
		assertThatIOException()
			.isThrownBy(() -> read("keys.txt", ("a\n" + longest + "x\nb").getBytes(StandardCharsets.UTF_8)))
			.withMessageContainingAll("keys.txt", "longer than 65536", "one key on each line");
	}

	@Test
	void aLineWithoutEndIsRefusedEarly() {
		ByteArrayInputStream line = new ByteArrayInputStream("x".repeat(10_000_000).getBytes(StandardCharsets.UTF_8));
		assertThatIOException()
			.isThrownBy(() -> new ListReader(Lists.format(""), false).read("keys.txt", line, null, (key) -> {
			}))
			.withMessageContainingAll("line 1", "longer than 65536");
		assertThat(line.available()).isGreaterThan(9_000_000);
	}

	@Test
	void aLineInAnotherCharsetIsSkippedOnlyIfThatIsAllowed() throws Exception {
		Path file = Files.writeString(directory.resolve("keys.txt"), "Zoë\n\uFFFD\n");
		Files.writeString(file, "señor\nlast\n", StandardCharsets.ISO_8859_1, StandardOpenOption.APPEND);
		assertThatIOException().isThrownBy(() -> Lists.keys(Lists.source(file, "")))
			.withMessageContainingAll("text at line 3", "source.max-bad-lines");
		assertThatIOException().isThrownBy(() -> Lists.keys(Lists.source(file, "max-bad-lines=24%")));
		for (String limit : List.of("1", "25%", "0.25")) {
			TextFileSource source = Lists.source(file, "max-bad-lines=" + limit);
			assertThat(Lists.keys(source)).containsExactly("Zoë", "\uFFFD", "last");
			assertThat(source.badLines()).isOne();
		}
	}

	@Test
	void trimmingCanBeTurnedOff() throws IOException {
		assertThat(read("keys.txt", " a \r\n\r\nb".getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8, false))
			.containsExactly(" a ", "b");
	}

	@Test
	void aFileWithNoBytesIsTakenForAFailedExport() throws IOException {
		assertThatIOException().isThrownBy(() -> read("keys.txt", new byte[0])).withMessageContaining("it is empty");
		assertThat(read("keys.txt", new byte[] { '\n' })).isEmpty();
	}

	@Test
	void aMissingFileIsNotAnEmptyOne() {
		assertThatIOException().isThrownBy(() -> read(directory.resolve("missing.txt"), StandardCharsets.UTF_8, true))
			.withMessageContainingAll("missing.txt", "does not exist");
	}

	private List<Object> read(String name, byte[] bytes) throws IOException {
		return read(name, bytes, StandardCharsets.UTF_8, true);
	}

	private List<Object> read(String name, byte[] bytes, Charset charset, boolean trim) throws IOException {
		return read(Files.write(directory.resolve(name), bytes), charset, trim);
	}

	private static List<Object> read(Path file, Charset charset, boolean trim) throws IOException {
		List<Object> keys = new ArrayList<>();
		new TextFileSource(new ListLocation(file.toString(), Map.of(), new DefaultResourceLoader()),
				ListFormat.of(null, null, null, null, charset, trim, null, null))
			.readAll(keys::add);
		return keys;
	}

}
