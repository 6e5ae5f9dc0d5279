package dev.bloomstarter.sharedjournal;

import java.util.List;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.TableSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

class SharedJournalSettingsTests {

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			backend=redis              | journal.store     | beside backend: redis
			type=counting              | journal.store     | counting filter with a source
			journal.sync=1s            | journal.sync      | appendfsync
			snapshot.location=k.bloom  | snapshot.location | kept in Redis
			snapshot.interval=1m       | snapshot.interval | journal.max-size
			snapshot.refresh=1m        | snapshot.refresh  | kept in Redis
			max-staleness=1ms          | max-staleness     | at least 10ms
			journal.max-size=1KB       | journal.max-size  | 64KB
			max-staleness=2s           | journal.store     | no RedisConnectionFactory
			snapshot.enabled=false     | journal.store     | no RedisConnectionFactory
			""")
	void isRefusedByName(String setting, String named, String message) {
		InvalidSettingException refusal = FilterContexts.failure(FilterContexts
			.sourced(FilterContexts.inMemory("journal.store=redis", setting), new TableSource(List.of())),
				InvalidSettingException.class);
		assertThat(refusal.setting()).isEqualTo("bloom.filters.keys." + named);
		assertThat(refusal).hasMessageContaining(message);
	}

}
