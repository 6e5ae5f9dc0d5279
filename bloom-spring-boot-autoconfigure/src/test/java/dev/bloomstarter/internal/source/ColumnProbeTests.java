package dev.bloomstarter.internal.source;

import java.util.List;

import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.internal.hash.Fold;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.StringUtils;

import static org.assertj.core.api.Assertions.assertThat;

class ColumnProbeTests {

	@Test
	void mariaDb() {
		Database database = Engine.MARIADB.newDatabase().execute("""
				create table t (plain varchar(9), fixed char(9), large text, old varchar(9) charset latin1,
				seven varchar(9) charset ascii, modern varchar(9) collate utf8mb4_uca1400_ai_ci,
				accented varchar(9) collate utf8mb4_uca1400_nopad_as_ci, bin varchar(9) collate utf8mb4_bin,
				exact varchar(9) collate utf8mb4_nopad_bin, bytes varbinary(9), n bigint, id uuid)""");
		assertFinds(database, "CASE ACCENTS TRAILING_SPACES", "plain", "fixed", "large", "old", "modern",
				"lower(plain)");
		assertFinds(database, "CASE TRAILING_SPACES", "seven");
		// It joins the composed and decomposed forms of a letter.
		assertFinds(database, "CASE ACCENTS", "accented");
		assertFinds(database, "TRAILING_SPACES", "bin");
		assertFinds(database, "", "exact", "bytes", "n", "id");
	}

	@Test
	void postgres() {
		Database database = Engine.POSTGRESQL.newDatabase()
			.execute("create extension citext",
					"create collation level1 (provider = icu, locale = 'und-u-ks-level1', deterministic = false)",
					"create collation level2 (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
					"create domain address as citext", """
							create table t (plain text, limited varchar(9), fixed char(9), ci citext, mail address,
							one text collate level1, two varchar(9) collate level2, n bigint, id uuid, bytes bytea)""");
		assertFinds(database, "CASE ACCENTS", "one", "two");
		assertFinds(database, "CASE", "ci", "mail");
		assertFinds(database, "TRAILING_SPACES", "fixed");
		assertFinds(database, "", "plain", "limited", "lower(plain)", "n", "id", "bytes");
	}

	@Test
	void h2() {
		Database database = new Database("jdbc:h2:mem:probe;DB_CLOSE_DELAY=-1")
			.execute("create table t (plain varchar(9), ci varchar_ignorecase(9), n bigint, id uuid)");
		assertFinds(database, "CASE", "ci");
		assertFinds(database, "", "plain", "n", "id");
		database.execute("shutdown");
	}

	// Each row that is read takes a number from the sequence.
	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			MARIADB    | nextval(rows_read)
			POSTGRESQL | nextval('rows_read')
			""")
	void readsNoRowWhateverTheQuery(Engine engine, String next) {
		JdbcTemplate jdbc = engine.newDatabase()
			.execute("create table t (k char(9))", "insert into t values ('a'), ('b')", "create sequence rows_read")
			.jdbc();
		String rows = "k from t where " + next + " > 0";
		for (String select : List.of("select " + rows + " order by k;\n", "select distinct " + rows + " -- all",
				"select " + rows + " union select " + rows, "select " + rows + " group by k limit 5",
				"with c as (select " + rows + ") select k from c")) {
			assertThat(ColumnProbe.run(jdbc, select).folds()).as(select).contains(Fold.TRAILING_SPACES);
		}
		assertThat(jdbc.queryForObject("select " + next, Long.class)).isOne();
	}

	private static void assertFinds(Database database, String expected, String... columns) {
		for (String column : columns) {
			ColumnRules rules = ColumnProbe.run(database.jdbc(), "select " + column + " from t");
			assertThat(rules.folds()).map(Fold::name)
				.as(column)
				.containsExactlyInAnyOrder(StringUtils.tokenizeToStringArray(expected, " "));
			assertThat(rules.joinsMore()).as(column).isNull();
		}
	}

}
