package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

import dev.bloomstarter.internal.source.KeySource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.util.StringUtils;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

class ListShapesTests {

	@TempDir
	Path directory;

	static Stream<Arguments> shapes() {
		return Stream.of(arguments("format=hosts", """
				# A heading
				127.0.0.1 localhost LocalHost.localdomain
				::1 localhost ip6-loopback
				fe80::1%lo0 localhost
				0.0.0.0 0.0.0.0
				0.0.0.0 ads.example  # note.example
				\t0.0.0.0\ta.example b.example#note
				bare.example
				""", "ads.example|a.example|b.example|bare.example"),
				arguments("comment=#", "# Heading\nads.example #note\n  # indented\npass#word\t# x",
						"ads.example|pass#word"),
				arguments("comment=// trim=false", "// Heading\n https://a.example //note", " https://a.example"),
				arguments("", "#1 fan\na #b\nc", "#1 fan|a #b|c"),
				arguments("", "# Heading\na.example", "# Heading|a.example"),
				arguments("column=1", "Owners, 2024\na;1\nb;2\nc;3", "Owners, 2024|a|b|c"),
				arguments("column=1", "id;price\n1;1,5\n2;2,5", "id|1|2"),
				arguments("column=2 max-bad-lines=2", "1,a\n2,b\n3,c\n4\n5,d,e", "a|b|c"),
				arguments("column=1 delimiter=:", "a:1\nb", "a|b"),
				arguments("column=2", "7,example.org\n8,b.example", "example.org|b.example"),
				arguments("column=2", "sep=:\n7:example.org", "example.org"),
				arguments("column=2", "7;example.org;1,5\n8;b.example;2", "example.org|b.example"),
				arguments("column=2 delimiter=tab", "1,2\ta\n3,4\tb", "a|b"),
				arguments("column=2 trim=false", "1, a \n2,\n3,b", " a |b"),
				arguments("column=2 comment=#", "# id,\"name\" x\n1,a #x,y\n2,\"b #c\"\n3,d#e", "a|b #c|d#e"),
				arguments("column=2 comment=//", "// id, name\n1,a // x", "a"),
				arguments("column=1 delimiter=:", "5BAA61E4:371\r\n7C4A8D09:2\r\n", "5BAA61E4|7C4A8D09"),
				arguments("column=1", "a,note\nb,note, with a comma\nc,note", "a|b|c"),
				arguments("format=csv", "\"Ex, Inc.\"\n\"A \"\"B\"\"\"", "Ex, Inc.|A \"B\""),
				arguments("column=owner", "Owner\n\"Ex, Inc.\"\na;b", "Ex, Inc.|a;b"),
				arguments("column=owner", "\n", ""));
	}

	@ParameterizedTest
	@MethodSource
	void shapes(String settings, String text, String keys) throws Exception {
		assertThat(Lists.keys(source(settings, text)))
			.isEqualTo(List.of(StringUtils.delimitedListToStringArray(keys, "|")));
	}

	@ParameterizedTest
	@ValueSource(strings = { "Domain,Owner\nexample.org,\"Ex, Inc.\"\nb.example,Zoë\n",
			"Domain;Owner\r\nexample.org;Ex, Inc.\r\nb.example;Zoë",
			"Domain\tOwner\rexample.org\tEx, Inc.\rb.example\tZoë", "Domain|Owner\nexample.org|Ex, Inc.\nb.example|Zoë",
			"\uFEFF\"Owner\",\"Domain\"\n\"Ex, Inc.\",\"x\"\n\"Zoë\",\"\"",
			"\n,\nDOMAIN, OWNER\u00A0\n,\nexample.org, \"Ex, Inc.\" \n\nb.example , Zoë\n,\n",
			"\"Owners; by domain, 2024\",\n\nDomain,Owner\nexample.org,\"Ex, Inc.\",,\nb.example,Zoë",
			"Owner;\nDomain;Owner\nexample.org;Ex, Inc.\u00A0\nb.example;Zoë",
			"sep=;\nDomain;Owner\n\"a\nb\";Ex, Inc.\nb;Zoë", "Note\tx\tOwner\n\"a \"\t\t\"Ex, Inc.\"\n\t\t\"Zoë\"" })
	void aTableAsSpreadsheetsSaveItGivesTheSameKeys(String text) throws Exception {
		assertThat(Lists.keys(source("column=owner", text))).containsExactly("Ex, Inc.", "Zoë");
	}

	static Stream<Arguments> refusals() {
		return Stream.of(
				arguments("column=2", "secret;1,5\nsecret;2,5", "separated by \",\" or \";\". Set source.delimiter"),
				arguments("column=owner", "a,b\n1,secret", "header with the column 'owner'"),
				arguments("column=owner", "Domain,Owner", "a header and no rows"),
				arguments("column=owner", "secret\r\nDomain;Owner\r\n;\r\n\r\n",
						"replace the header with a blank line"),
				arguments("column=2", "sep=;\n", "a header and no rows"),
				arguments("column=owner", "Owner,owner\n1,secret", "line 1: the columns [1, 2]"),
				arguments("column=owner", "Domain,Owner\na,b\nc,secret, Inc.", "line 3: it has 3 columns"),
				arguments("column=owner", "Owner\nsecret, Inc.", "line 2: it has 2 columns"),
				arguments("column=2", "1,a\n2,b\n3;secret", "line 3: it ends before column 2"),
				arguments("column=2", "Title\n1,a\n2,secret", "name the column by its header"),
				arguments("column=2", "1,a\r\n2,\"secret\r\n3,c", "line 2: a quote is not closed"),
				arguments("column=2", "1,a\n2,\"x\"secret", "line 2: a quote"),
				arguments("column=2", "1,a\n2,\"secret\n3,c\"", "line 2: its key runs over several lines"),
				arguments("column=1", "5BAA61E4C9B93F3F:371", "source.delimiter to \":\""),
				arguments("column=2", "1,a\n".repeat(1000) + "2,secret" + "\0".repeat(512), "text at line 1001"),
				arguments("column=1", "secret      412", "lines with a count"),
				arguments("column=1", "[\"secret\",\"b\"]", "JSON"),
				arguments("column=owner", "Domain,Owner\nsecret,\nb,", "no row has a key in column 2"),
				arguments("column=owner", "Domain,Owner\nsecret\nb", "line 2: it ends before column 2"),
				arguments("column=2 max-bad-lines=100%", "secret\nb", "no row has a key in column 2"),
				arguments("column=1 delimiter=:", "secret,1\nb,2", "correct source.delimiter"),
				arguments("column=1", "a\nb\nc\nsecret;1", "only some of its first rows"),
				arguments("delimiter=,", "secret,1", "it has 2 columns. Set source.column"),
				arguments("format=hosts", "0.0.0.0 a\n7,secret", "line 2: it is no domain"),
				arguments("column=1", "<!DOCTYPE html>\n<p>secret", "HTML page"));
	}

	@ParameterizedTest
	@MethodSource
	void refusals(String settings, String text, String reason) {
		assertThatIOException().isThrownBy(() -> Lists.keys(source(settings, text)))
			.withMessageContainingAll("list.txt", reason)
			.satisfies((failure) -> assertThat(failure.getCause() + " " + failure).doesNotContain("secret"));
	}

	@ParameterizedTest
	@CsvSource({ "format=lines, 7", "format=lines, 60000", "column=2, 7", "column=2, 60000" })
	void aBadByteIsFoundByItsLine(String settings, int line) throws IOException {
		Path file = Files.writeString(directory.resolve("list.txt"),
				"1,key\r\n".repeat(line - 1) + "2,secrét\r\n" + "3,key\r\n".repeat(9), StandardCharsets.ISO_8859_1);
		assertThatIOException().isThrownBy(() -> Lists.keys(Lists.source(file, settings)))
			.withMessageContainingAll("list.txt is not UTF-8 text at line " + line + ".", "source.charset")
			.withMessageNotContaining("secr");
	}

	@Test
	void aQuoteThatNeverEndsCannotFillTheHeap() {
		assertThatIOException()
			.isThrownBy(() -> Lists.keys(source("column=2", "1,a\n2,\"b\n" + "3,c\n".repeat(200_000))))
			.withMessageContaining("line 2: a quote");
	}

	static Stream<Arguments> aShapeWithoutItsSettingIsRefusedUnlessWholeLinesAreMeant() {
		return Stream.of(arguments("# Heading\n0.0.0.0 secret.example", "source.format to hosts"),
				arguments("[Adblock Plus]\n! Title\n||secret.example^", "source.format to hosts"),
				arguments("*.secret.example", "source.format to hosts"),
				arguments("local=/secret.example/", "source.format to hosts"),
				arguments("a.example\nb.example\nsecret.example #note", "source.comment"),
				arguments("7,secret.org\n8,b.org", "source.column"), arguments("Domain;Owner\nsecret.org;b", "\";\""),
				arguments("Title\nName\tOwner\nsecret\t\"a, b\"", "delimiter tab"),
				arguments("\"secret\"\n\"b\"", "source.format to csv"),
				arguments("CE46C72722DDF698E50697C7E6B410AD328:12", "source.format to pwned"),
				arguments("5BAA61E4C9B93F3F:371", "source.delimiter to \":\""), arguments("secret      412", "a count"),
				arguments("secret 412\nb 37\nc 37", "a count"), arguments("secret:412\nb:37", "a count"),
				arguments("    412 secret\n      7 b", "a count"),
				arguments("[\"secret.example\",\"b.example\"]", "JSON"), arguments("[\n  \"secret\"\n]", "JSON"),
				arguments("{\"domain\": \"secret\"}\n{\"domain\": \"b\"}", "JSON"),
				arguments("<html>\nsecret", "HTML page"));
	}

	@ParameterizedTest
	@MethodSource
	void aShapeWithoutItsSettingIsRefusedUnlessWholeLinesAreMeant(String text, String advice) throws Exception {
		TextFileSource source = source("", text);
		assertThatIOException().isThrownBy(() -> Lists.keys(source))
			.withMessageContainingAll("list.txt", advice)
			.withMessageNotContaining("secret");
		assertThat(source.fingerprint()).as("what would let a snapshot serve").isNull();
		assertThat(Lists.keys(source("format=lines trim=false", text))).isEqualTo(text.lines().toList());
	}

	@Test
	void jsonOnOneLongLineIsNamedAsJson() {
		assertThatIOException().isThrownBy(() -> Lists.keys(source("", "[" + "\"a.example\",".repeat(50_000))))
			.withMessageContaining("JSON");
	}

	@ParameterizedTest
	@ValueSource(strings = { "letmein\n#1fan\npass#word\na,b\nhttps://example.org\n10.0.0.1\n::1",
			"[secret]\npass,word\ni am #1\nopen sesame\n\"quote\nlove 123\n1;2\n{x}\nqwerty",
			"10.0.0.1:8080\n10.0.0.2:80\n10.0.0.3:3128", "Room 1\nRoom 2\nRoom 3", "12 Main Street\n7 High Street" })
	void plainKeysNeedNoSetting(String text) throws Exception {
		assertThat(Lists.keys(source("", text))).isEqualTo(text.lines().toList());
	}

	@Test
	void theFingerprintMovesWithEachSettingAndIsTheReleasedOneWithout() throws IOException {
		CRC32C checksum = new CRC32C();
		checksum.update("a".getBytes(StandardCharsets.UTF_8));
		assertThat(source("", "a").fingerprint()).isEqualTo(source("format=lines", "a").fingerprint())
			.isEqualTo(KeySource.fingerprintOf("file", StandardCharsets.UTF_8, true, checksum.getValue()));
		List<String> fingerprints = new ArrayList<>();
		for (String settings : List.of("format=lines", "column=1", "column=2", "column=2 delimiter=,",
				"format=lines comment=#", "format=hosts", "format=pwned", "format=pwned min-count=2")) {
			fingerprints.add(source(settings, "a,b").fingerprint());
		}
		assertThat(fingerprints).doesNotContainNull().doesNotHaveDuplicates();
	}

	private TextFileSource source(String settings, String text) throws IOException {
		return Lists.source(Files.writeString(directory.resolve("list.txt"), text), settings);
	}

}
