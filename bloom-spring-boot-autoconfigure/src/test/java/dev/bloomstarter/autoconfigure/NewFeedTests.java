package dev.bloomstarter.autoconfigure;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.source.KeySource;
import dev.bloomstarter.scenario.TemplateContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;

/** A kind of feed that the library does not know: one class, and one registration. */
class NewFeedTests {

	private final Topic topic = new Topic();

	@TempDir
	Path directory;

	@Test
	void itIsLoadedFollowedRebuiltAndCaughtUpWithAfterARestart() {
		topic.messages.add("first");
		ApplicationContextRunner runner = stored(directory, "source.follow=20ms", "max-staleness=10s")
			.withBean(SourceKind.class, () -> topic);
		runner.run((context) -> {
			assertHolds(ready(context), List.of("first"));
			topic.messages.add("second");
			until(() -> filter(context).mightContain("second"));
			assertThat(topic.scans).hasValue(1);

			topic.compact("second", "third");
			until(() -> !filter(context).mightContain("first"));
			assertHolds(ready(context), List.of("second", "third"));
			topic.messages.add("fourth");
			until(() -> filter(context).mightContain("fourth"));
		});
		topic.messages.add("while it was down");
		runner.run((context) -> {
			assertHolds(ready(context), topic.messages);
			assertThat(topic.scans).hasValue(2);

			topic.messages.clear();
			until(() -> topic.scans.get() == 3);
			topic.messages.add("after a loss");
			until(() -> status(context).state() == BloomFilterState.READY
					&& filter(context).mightContain("after a loss"));
		});
	}

	@Test
	void aTemplatesFiltersAreNotAskedForTheirStatusEachSecond() {
		Topic ofTemplate = new Topic();
		topic.name = "plain";
		inMemory("template=true").withPropertyValues("bloom.filters.plain.expected-insertions=10")
			.withBean("plainKind", SourceKind.class, () -> topic)
			.withBean("templateKind", SourceKind.class, () -> ofTemplate)
			.run((context) -> {
				TemplateContexts.loaded(context, "one");
				int before = ofTemplate.reports.get();
				int ticked = topic.reports.get() + 2;
				until(() -> topic.reports.get() >= ticked);
				assertThat(ofTemplate.reports).hasValue(before);
			});
	}

	/** A log of keys, whose position is its generation and an offset. */
	static final class Topic implements KeySource, SourceKind {

		final AtomicInteger scans = new AtomicInteger();

		final AtomicInteger reports = new AtomicInteger();

		String name = KEYS;

		volatile List<String> messages = new CopyOnWriteArrayList<>();

		private int generation;

		synchronized void compact(String... left) {
			messages = new CopyOnWriteArrayList<>(left);
			generation++;
		}

		@Override
		public boolean isNamed(MergedProperties filter, Origin origin) {
			return filter.name().equals(name);
		}

		@Override
		public List<String> warnings() {
			reports.incrementAndGet();
			return List.of();
		}

		@Override
		public KeySource create(MergedProperties filter) {
			return this;
		}

		@Override
		public String fingerprint() {
			return "topic";
		}

		@Override
		public String readAll(KeySink sink) {
			sink.acceptAll(List.copyOf(messages));
			scans.incrementAndGet();
			return fingerprint();
		}

		@Override
		public boolean canCatchUp() {
			return true;
		}

		@Override
		public synchronized String position(KeySink discard) {
			return generation + "/" + messages.size();
		}

		@Override
		public synchronized Result read(String from, KeySink sink) {
			List<String> now = List.copyOf(messages);
			String position = generation + "/" + now.size();
			if (!from.startsWith(generation + "/")) {
				return new Replaced(position);
			}
			int offset = Integer.parseInt(from.substring(from.indexOf('/') + 1));
			if (offset > now.size()) {
				return new PositionLost();
			}
			sink.acceptAll(now.subList(offset, now.size()));
			return new CaughtUp(position);
		}

	}

}
