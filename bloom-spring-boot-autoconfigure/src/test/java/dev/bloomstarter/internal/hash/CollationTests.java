package dev.bloomstarter.internal.hash;

import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import org.apache.commons.logging.LogFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.jdbc.core.RowCallbackHandler;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Has real databases sort every character up to U+FFFF, and every pair of ASCII letters,
 * into groups that they call equal. A group must be one key. What differs in other
 * scripts is logged, for {@code docs/sources.md}.
 */
class CollationTests {

	private static final Set<UnicodeScript> PROMISED = Set.of(UnicodeScript.LATIN, UnicodeScript.GREEK,
			UnicodeScript.CYRILLIC, UnicodeScript.ARMENIAN, UnicodeScript.HEBREW, UnicodeScript.HIRAGANA,
			UnicodeScript.KATAKANA);

	private static final Set<Fold> ALL = Set.of(Fold.values());

	private static final String MARIADB_TEXTS = """
			select convert(char(seq using utf32) using utf8mb4) as t from seq_1_to_65535
			where seq not between 55296 and 57343
			union all select concat(char(a.seq using utf8mb4), char(b.seq using utf8mb4))
			from seq_97_to_122 a, seq_97_to_122 b""";

	private static final String POSTGRESQL_TEXTS = """
			select chr(n) as t from generate_series(1, 65535) n where n not between 55296 and 57343
			union all select chr(a) || chr(b) from generate_series(97, 122) a, generate_series(97, 122) b""";

	@Test
	void mariaDbGeneralDiffersInALoneIotaSubscriptOnly() {
		assertThat(split(groups(Engine.MARIADB.newDatabase(), MARIADB_TEXTS, "%s collate utf8mb4_general_ci"), ALL))
			.singleElement()
			.satisfies((group) -> {
				assertThat(group.remove("\u0345")).isTrue();
				assertThat(split(List.of(group), ALL)).isEmpty();
			});
	}

	@ParameterizedTest
	@ValueSource(strings = { "utf8mb4_unicode_ci", "utf8mb4_uca1400_ai_ci" })
	void mariaDbUnicode(String collation) {
		assertAgrees(collation, groups(Engine.MARIADB.newDatabase(), MARIADB_TEXTS, "%s collate " + collation));
	}

	@Test
	void mariaDbLatin1DiffersInItsSwedishRules() {
		String texts = "select convert(char(seq using latin1) using utf8mb4) as t from seq_1_to_255";
		assertThat(split(groups(Engine.MARIADB.newDatabase(), texts, "convert(%s using latin1)"), ALL))
			.map((group) -> group.stream().sorted().collect(Collectors.joining()))
			.containsExactlyInAnyOrder("YyÜÝüý", "[Åå", "\\ÄÆäæ", "]Öö");
	}

	@Test
	void postgresIcuThatIgnoresAccents() {
		Database database = Engine.POSTGRESQL.newDatabase()
			.execute("create collation loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
		assertAgrees("ICU level 1", groups(database, POSTGRESQL_TEXTS, "%s collate loose"));
	}

	// It lowers by its database's locale, and that of the shared server knows ASCII only.
	@Test
	void postgresCitextNeedsOnlyIgnoreCase() {
		Database shared = Engine.POSTGRESQL.newDatabase()
			.execute("create database lowering template template0 locale_provider icu icu_locale 'und'");
		Database database = new Database(shared.url().replaceFirst("/\\w+\\?", "/lowering?"))
			.execute("create extension citext");
		Collection<List<String>> groups = groups(database, POSTGRESQL_TEXTS, "cast(%s as citext)");
		assertThat(groups).anySatisfy((group) -> assertThat(group).containsExactlyInAnyOrder("Ж", "ж"));
		// Unicode 14 added these.
		assertThat(split(groups, Set.of(Fold.CASE))).flatMap((group) -> group)
			.isSubsetOf("\u2C2F", "\u2C5F", "\uA7C0", "\uA7C1", "\uA7D0", "\uA7D1", "\uA7D6", "\uA7D7", "\uA7D8",
					"\uA7D9");
	}

	private void assertAgrees(String collation, Collection<List<String>> groups) {
		KeyHasher hasher = hasher(ALL);
		Map<UnicodeScript, String> strays = new TreeMap<>();
		for (List<String> group : split(groups, ALL)) {
			long first = hasher.hash("-" + group.get(0));
			group.stream()
				.filter((text) -> hasher.hash("-" + text) != first)
				.forEach((text) -> strays.merge(script(text), text, String::concat));
		}
		LogFactory.getLog(getClass())
			.info(collation + " joins " + strays.values().stream().mapToInt(String::length).sum()
					+ " characters more than the filter: " + strays);
		List<List<String>> promised = groups.stream()
			.map((group) -> group.stream().filter(CollationTests::isPromised).toList())
			.filter((group) -> !group.isEmpty())
			.toList();
		assertThat(promised).anySatisfy((group) -> assertThat(group).contains("ss", "ß"));
		assertThat(split(promised, ALL)).isEmpty();
		assertThat(promised.stream().map((group) -> hasher.hash(group.get(0))).distinct().count())
			.as("groups that the filter tells apart")
			.isGreaterThan(promised.size() * 3L / 4);
	}

	// Each text follows a hyphen, so that none is empty or begins with a mark.
	private static Collection<List<String>> groups(Database database, String texts, String compared) {
		Map<Long, List<String>> groups = new HashMap<>();
		RowCallbackHandler collect = (row) -> groups.computeIfAbsent(row.getLong(2), (rank) -> new ArrayList<>())
			.add(row.getString(1));
		database.jdbc()
			.query("select t, dense_rank() over (order by " + compared.formatted("concat('-', t)") + ") from (" + texts
					+ ") texts", collect);
		groups.values().forEach((group) -> group.sort(null));
		return groups.values();
	}

	/** Returns the groups that are more than one key. */
	private static List<List<String>> split(Collection<List<String>> groups, Set<Fold> folds) {
		KeyHasher hasher = hasher(folds);
		return groups.stream()
			.filter((group) -> group.stream().map((text) -> hasher.hash("-" + text)).distinct().count() > 1)
			.toList();
	}

	private static KeyHasher hasher(Set<Fold> folds) {
		return new KeyHasher(HashAlgorithm.XXH3, 0, folds);
	}

	// A letter that is written above another is a mark, and so dropped.
	private static boolean isPromised(String text) {
		return PROMISED.contains(script(text)) && Character.getType(text.codePointAt(0)) != Character.NON_SPACING_MARK;
	}

	private static UnicodeScript script(String text) {
		return UnicodeScript.of(text.codePointAt(0));
	}

}
