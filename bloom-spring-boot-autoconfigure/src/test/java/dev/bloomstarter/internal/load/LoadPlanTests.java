package dev.bloomstarter.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import dev.bloomstarter.internal.settings.SourceSettings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadPlanTests {

	// The rows of "What a start reads" in docs/sources.md. A cursor is "has/needs".
	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			NONE       | UNKNOWN      | false | false | true  | NEVER      | ALL
			INCOMPLETE | SAME         | false | false | true  | NEVER      | ALL
			CLEAN      | UNKNOWN      | false | false | true  |            | ALL
			CLEAN      | UNKNOWN      | false | false | true  | IF_UNCLEAN | ALL
			UNCLEAN    | UNKNOWN      | false | false | true  | NEVER      |
			CLEAN      | SAME         | false | true  | true  |            | ALL
			CLEAN      | SAME         | true  | false | true  |            | ALL
			CLEAN      | SAME         | false | true  | true  | NEVER      |
			UNCLEAN    | SOME_EDITION | false | false | false |            |
			CLEAN      | OTHER        | false | false | true  |            | ALL_AFRESH
			CLEAN      | OTHER        | false | false | true  | NEVER      | ALL_AFRESH
			CLEAN      | UNTOLD       | false | false | false |            | ALL_AFRESH
			CLEAN      | UNTOLD       | false | false | false | IF_UNCLEAN |
			UNCLEAN    | UNTOLD       | false | false | false | IF_UNCLEAN | RECENT
			CLEAN      | SAME         | false | false | true  |            | RECENT_IF_POSSIBLE
			CLEAN      | SAME         | true  | true  | true  |            | RECENT
			CLEAN      | SAME         | false | false | false |            |
			CLEAN      | SAME         | false | false | false | ALWAYS     | RECENT
			CLEAN      | SAME         | false | false | true  | IF_UNCLEAN |
			UNCLEAN    | SAME         | false | false | false |            | RECENT
			UNCLEAN    | SAME         | false | false | true  | IF_UNCLEAN | RECENT
			UNCLEAN    | SAME         | false | false | true  | NEVER      |
			""")
	void aStartReads(LoadPlan.Snapshot snapshot, LoadPlan.Origin origin, boolean hasCursor, boolean needsCursor,
			boolean canCatchUp, SourceSettings.OnRestore onRestore, LoadPlan.Read expected) {
		LoadPlan plan = LoadPlan
			.atStart(new LoadPlan.Start(snapshot, origin, hasCursor, needsCursor, canCatchUp, onRestore));
		assertThat((plan != null) ? plan.read() : null).isEqualTo(expected);
	}

}
