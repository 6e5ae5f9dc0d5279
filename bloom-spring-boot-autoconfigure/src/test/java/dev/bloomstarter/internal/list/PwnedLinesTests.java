package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

class PwnedLinesTests {

	// Of "tulip88" and "password".
	private static final String RARE = "28776ce46c72722ddf698e50697c7e6b410ad328";

	private static final String COMMON = "5baa61e4c9b93f3f0682250b6cf8331b7ee68fd8";

	@TempDir
	Path directory;

	@Test
	void aRangeFilesNameBeginsItsHashes() throws Exception {
		write("28776.txt", RARE.substring(5) + ":12\r\n" + "0".repeat(35) + ":0\r\n");
		write("5baa6.txt", COMMON.substring(5).toUpperCase(Locale.ROOT) + ":371");
		write("sha1.index", "28776\tW/\"0x8DD\"");
		for (Object location : List.of(directory, directory + "/*.txt")) {
			TextFileSource source = Lists.source(location, "format=pwned");
			assertThat(Lists.keys(source)).containsExactlyInAnyOrder(RARE, COMMON);
			assertThat(source.warnings()).singleElement().asString().contains("2 of the 1048576 range files");
		}
		assertThat(Lists.keys(Lists.source(directory, "format=pwned min-count=13"))).containsExactly(COMMON);
		assertThat(Lists.keys(Lists.source(directory, "format=pwned min-count=12"))).hasSize(2);
	}

	@Test
	void rangeFilesMayBePacked() throws Exception {
		Path zip = Files.write(directory.resolve("all.zip"),
				Lists.zip("28776.txt", RARE.substring(5) + ":12", "more/5BAA6.txt", COMMON.substring(5) + ":371"));
		assertThat(Lists.keys(Lists.source(zip, "format=pwned"))).containsExactly(RARE, COMMON);
	}

	@Test
	void oneFileHasWholeHashesInEitherCase() throws Exception {
		Path file = write("all.txt", "\uFEFF" + RARE.toUpperCase(Locale.ROOT) + ":12 \r\n\r\n" + COMMON);
		TextFileSource source = Lists.source(file, "format=pwned");
		assertThat(Lists.keys(source)).containsExactly(RARE, COMMON);
		assertThat(source.warnings()).isEmpty();
		assertThatIOException().as("a hash whose count is unknown")
			.isThrownBy(() -> Lists.keys(Lists.source(file, "format=pwned min-count=2")))
			.withMessageContaining("line 3");
	}

	@ParameterizedTest
	@CsvSource({ "renamed.txt, CE46C72722DDF698E50697C7E6B410AD328:12",
			"28776.txt, CE46C72722DDF698E50697C7E6B410AD32G:12", "28776.txt, CE46C72722DDF698E50697C7E6B410AD328:",
			"28776.txt, CE46C72722DDF698E506", "ntlm.txt, CE46C72722DDF698E50697C7E6B410AD:12" })
	void anyOtherLineFailsTheLoad(String name, String line) {
		assertThatIOException().isThrownBy(() -> Lists.keys(Lists.source(write(name, line), "format=pwned")))
			.withMessageContainingAll(name, "line 1", "no SHA-1 hash")
			.withMessageNotContaining("CE46");
	}

	@Test
	void theFingerprintCoversEachFilesNameAndContent() throws IOException {
		TextFileSource source = Lists.source(directory, "format=pwned");
		write("5BAA6.txt", COMMON.substring(5) + ":371");
		Path file = write("28776.txt", RARE.substring(5) + ":12");
		String first = source.readAll((key) -> {
		});
		assertThat(source.fingerprint()).isEqualTo(first);
		write("28776.txt", RARE.substring(5) + ":13");
		String edited = source.fingerprint();
		Files.move(file, directory.resolve("28777.txt"));
		assertThat(List.of(first, edited, source.fingerprint())).doesNotHaveDuplicates();
	}

	private Path write(String name, String text) throws IOException {
		return Files.writeString(directory.resolve(name), text);
	}

}
