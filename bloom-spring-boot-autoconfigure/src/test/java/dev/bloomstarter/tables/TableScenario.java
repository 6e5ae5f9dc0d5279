package dev.bloomstarter.tables;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;

/** Applications whose filter "keys" is true to a table. */
abstract class TableScenario extends BackendScenario {

	/** Reads only when a lookup waits for it, so that a test decides when. */
	ApplicationContextRunner exact(UsersTable users, String... settings) {
		return with(
				connected(on(Backend.MEMORY, users.settings("source.follow=1h", "max-staleness=0")), users.database()),
				settings);
	}

	/**
	 * Checks that no key is ever absent, and that the filter comes to be of use again.
	 */
	static void assertSafeThenUseful(ApplicationContext context, List<String> rows) {
		List<String> asked = Stream.concat(rows.stream(), Stream.of("missing")).toList();
		until(() -> {
			boolean[] found = filter(context).mightContainEach(asked);
			assertThat(Arrays.copyOf(found, rows.size())).as("rows found").containsOnly(true);
			return !found[rows.size()];
		});
	}

	static void assertUnavailable(ApplicationContext context, String... reason) {
		until(() -> String.valueOf(status(context).reason()).contains(reason[0]));
		assertThat(status(context).reason()).contains(reason);
		assertThat(filter(context).mightContain("missing")).isTrue();
	}

	static long rowsReadBy(ApplicationContext context, Runnable step) {
		long before = status(context).source().rowsRead();
		step.run();
		return status(context).source().rowsRead() - before;
	}

}
