package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

class HostLinesTests {

	@TempDir
	Path directory;

	@ParameterizedTest
	@ValueSource(strings = { "0.0.0.0 ADS.Example.", "*.ads.example", "ads.example.", ".ads.example",
			"ads.example#note", "[Adblock Plus 2.0]\n! Title: Ads\n||ads.example^", "||ads.example^$important",
			"||*.ads.example^ # note", "local=/ads.example/", "server=/ads.example/", "address=/.ads.example/0.0.0.0",
			"address=/ads.example/#", "0.0.0.0 ads.example##note", "news.example##.banner\n##.ad\n||ads.example^",
			"@@||ok.example^\na.example,b.example#@#.ad\nads.example" })
	void eachWayToListADomainGivesItsName(String text) throws Exception {
		assertThat(Lists.keys(source("", text))).containsExactly("ads.example");
	}

	@Test
	void namesAreStoredInAscii() throws Exception {
		assertThat(Lists
			.keys(source("", "0.0.0.0 Bücher.example _dmarc.example\n192.0.2.1\naddress=/a.example/b.example/::")))
			.containsExactly("xn--bcher-kva.example", "_dmarc.example", "192.0.2.1", "a.example", "b.example");
	}

	@ParameterizedTest
	@ValueSource(strings = { "||news.example/ads/*", "||news.example^$third-party", "ads*.example", "/banner/",
			"server=/ok.example/#", "server=/ok.example/192.0.2.1", "https://news.example/ad", "2001:db8::1",
			"two words", "0.0.0.0 a,b", "*." })
	void aLineThatBlocksNoWholeDomainIsBad(String line) throws Exception {
		assertThatIOException().isThrownBy(() -> Lists.keys(source("", "ads.example\n" + line)))
			.withMessageContainingAll("line 2", "source.max-bad-lines");
		TextFileSource lenient = source("max-bad-lines=1", "ads.example\n" + line);
		assertThat(Lists.keys(lenient)).containsExactly("ads.example");
		assertThat(lenient.badLines()).isOne();
	}

	@Test
	void oneLineInAHundredMayBeBadWhereverItIs() throws Exception {
		String hosts = "0.0.0.0 ads.example\n".repeat(198);
		Path file = Files.writeString(directory.resolve("hosts"), "a stray\n".repeat(2) + hosts + "# Zoë's list\n",
				StandardCharsets.ISO_8859_1);
		TextFileSource source = Lists.source(file, "format=hosts");
		assertThat(Lists.keys(source)).hasSize(198).containsOnly("ads.example");
		assertThat(source.badLines()).isEqualTo(2);
		assertThatIOException().isThrownBy(() -> Lists.keys(source("", hosts + "a stray\n".repeat(3))))
			.withMessageContainingAll("line 199", "3 lines");
	}

	private TextFileSource source(String settings, String text) throws IOException {
		return Lists.source(Files.writeString(directory.resolve("hosts"), text), "format=hosts " + settings);
	}

}
