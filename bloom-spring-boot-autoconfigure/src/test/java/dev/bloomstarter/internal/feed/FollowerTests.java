package dev.bloomstarter.internal.feed;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.SharedThreads;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

/** Each read takes the next version of a file from a script. */
class FollowerTests implements Feed, Follower.Target {

	private final SharedThreads threads = new SharedThreads();

	private final Follower follower = new Follower("list", () -> this, this, new ReadTally(), Duration.ofMillis(1),
			Duration.ofSeconds(30), null, this.threads);

	private final Editions editions = new Editions();

	private final Queue<String> script = new ArrayDeque<>();

	private final List<String> loads = new ArrayList<>();

	private final CountDownLatch ended = new CountDownLatch(1);

	private String served = "old";

	@AfterEach
	void close() {
		threads.close();
	}

	@Test
	void loadsOnlyWhatIsTheSameAtTwoLooks() throws InterruptedException {
		assertThat(problemsAfter("old old half most whole whole whole other")).isEmpty();
		assertThat(loads).containsExactly("whole");
	}

	@Test
	void triesAFailedVersionMoreAndMoreRarely() throws InterruptedException {
		assertThat(problemsAfter("bad ".repeat(17))).singleElement().asString().contains("it is damaged");
		assertThat(loads).hasSize(5);
	}

	@Test
	void triesTheNextVersionAtOnce() throws InterruptedException {
		assertThat(problemsAfter("bad ".repeat(9) + "good good")).isEmpty();
		assertThat(served).isEqualTo("good");
	}

	@Test
	void reportsAFileThatNeverSettles() throws InterruptedException {
		assertThat(problemsAfter("a b ".repeat(5))).singleElement()
			.asString()
			.contains("changes between any two looks");
		assertThat(loads).isEmpty();
	}

	private List<String> problemsAfter(String versions) throws InterruptedException {
		script.addAll(List.of(versions.split(" ")));
		follower.start();
		assertThat(ended.await(30, TimeUnit.SECONDS)).isTrue();
		Findings findings = new Findings();
		follower.report(findings);
		return findings.problems();
	}

	@Override
	public Result read(String from, KeySink sink) throws IOException {
		return editions.check(from, Optional.of(script.remove()), (version) -> version);
	}

	@Override
	public String position() {
		if (script.isEmpty()) {
			ended.countDown();
		}
		return script.isEmpty() ? null : served;
	}

	@Override
	public SourceRead newRead() {
		return SourceRead.discarding();
	}

	@Override
	public boolean advance(String from, String to, long startNanos) {
		served = to;
		return true;
	}

	@Override
	public boolean replace(String position) throws IOException {
		loads.add(position);
		if (position.equals("bad")) {
			throw new IOException("it is damaged");
		}
		return true;
	}

	@Override
	public void startOver() {
		throw new AssertionError("An edition never loses its position");
	}

}
