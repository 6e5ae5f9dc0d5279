package dev.bloomstarter.released;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.SnapshotStatus.Restore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.released.ReleasedData.ONLY_STORED;
import static dev.bloomstarter.released.ReleasedData.RECORDED;
import static dev.bloomstarter.released.ReleasedData.ROWS;
import static dev.bloomstarter.released.ReleasedData.UPGRADED;
import static dev.bloomstarter.released.ReleasedData.V0_2;
import static dev.bloomstarter.released.ReleasedData.application;
import static dev.bloomstarter.released.ReleasedData.assertLacks;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;

/** Starts applications on release 0.2.0's snapshots of folded keys and of a resize. */
class ReleasedSettingsTests {

	private static final List<String> NAMES = List.of("Müller", "Maß", "Søren", "Æther", "２4", "カ", "й", "🍣",
			"co\u00adop", "padded  ", "12 ", "Émile ");

	@TempDir
	Path directory;

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			accents                      | Muller,Mas,Soren,24,か,и,🍺,coop,Emile_ | muller,padded,12,Emile
			trailing-spaces              | padded,padded_,12,Émile,Müller___       | Muller,Emile,_padded
			case accents trailing-spaces | MULLER_,mass,aether,24_,PADDED,12,emile | mueller,_padded,13
			""")
	void foldedKeysAreFoundInEverySpelling(String folding, String present, String absent) throws IOException {
		V0_2.copy(fixture(folding), directory);
		folding(folding).run((context) -> {
			assertThat(status(context).snapshot().restore()).isEqualTo(Restore.CLEAN);
			assertHolds(filter(context), NAMES);
			assertHolds(filter(context), spellings(present));
			assertLacks(filter(context), spellings(absent));
		});
	}

	@ParameterizedTest
	@ValueSource(strings = { "accents", "trailing-spaces", "case accents trailing-spaces" })
	void foldedKeysGiveTheSameBytes(String folding) throws IOException {
		writeFolded(folding);
		assertSameFiles(fixture(folding));
	}

	@Test
	void resizeOfAWindowGoesOnFromItsTrailer() throws IOException {
		V0_2.copy("resize", directory);
		AtomicReference<Instant> now = new AtomicReference<>(RECORDED.plus(Duration.ofHours(23)));
		resized(now::get).run((context) -> {
			assertThat(status(context).stats().expectedInsertions()).isEqualTo(500);
			assertHolds(filter(context), ROWS);
			assertHolds(filter(context), ONLY_STORED);
			now.set(RECORDED.plus(Duration.ofHours(25)));
			until(() -> status(context).stats().expectedInsertions() == 1000);
			assertHolds(filter(context), ONLY_STORED);
			assertLacks(filter(context), ROWS);
		});
	}

	@Test
	void resizeOfAWindowGivesTheSameBytes() throws IOException {
		writeResize();
		assertSameFiles("resize");
	}

	static String fixture(String folding) {
		return "folding/" + folding.replace(' ', '-');
	}

	/** Repeats the run that wrote the fixture. */
	void writeFolded(String folding) {
		folding(folding).run((context) -> filter(context).addAll(NAMES));
	}

	/** Repeats the two runs that wrote the fixture. */
	void writeResize() {
		application(BloomFilterType.WINDOWED, directory.resolve("keys.bloom"), () -> RECORDED)
			.run((context) -> filter(context).addAll(ROWS));
		resized(() -> UPGRADED).run((context) -> filter(context).addAll(ONLY_STORED));
	}

	private ApplicationContextRunner folding(String folding) {
		return with(application(BloomFilterType.STANDARD, directory.resolve("keys.bloom"), () -> RECORDED),
				Stream.of(folding.split(" ")).map((kind) -> "ignore-" + kind + "=true").toArray(String[]::new));
	}

	private ApplicationContextRunner resized(InstantSource time) {
		return with(application(BloomFilterType.WINDOWED, directory.resolve("keys.bloom"), time),
				"expected-insertions=1000");
	}

	private void assertSameFiles(String fixture) throws IOException {
		for (String name : List.of("keys.bloom", "keys.bloom.state")) {
			assertThat(directory.resolve(name)).hasSameBinaryContentAs(V0_2.path(fixture + "/" + name));
		}
	}

	// An underscore stands for a space.
	private static List<String> spellings(String list) {
		return List.of(list.replace('_', ' ').split(","));
	}

}
