package dev.bloomstarter.internal.lifecycle;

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

/** Each look takes the next version from a script. */
class ChangeWatcherTests implements ChangeWatcher.Watched {

	private final SharedThreads threads = new SharedThreads();

	private final ChangeWatcher watcher = new ChangeWatcher("list", Duration.ofMillis(1), this, threads);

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
		watcher.start();
		assertThat(ended.await(30, TimeUnit.SECONDS)).isTrue();
		Findings findings = new Findings();
		watcher.report(findings);
		return findings.problems();
	}

	@Override
	public boolean isIdle() {
		if (script.isEmpty()) {
			ended.countDown();
		}
		return !script.isEmpty();
	}

	@Override
	public Optional<String> version() {
		return Optional.of(script.remove());
	}

	@Override
	public boolean serves(String version) {
		return version.equals(served);
	}

	@Override
	public void load(String version) throws IOException {
		loads.add(version);
		if (version.equals("bad")) {
			throw new IOException("it is damaged");
		}
		served = version;
	}

}
