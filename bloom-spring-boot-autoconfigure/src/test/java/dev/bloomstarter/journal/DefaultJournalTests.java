package dev.bloomstarter.journal;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

import dev.bloomstarter.autoconfigure.BloomActuatorAutoConfiguration;
import dev.bloomstarter.internal.snapshot.SnapshotFailure;
import dev.bloomstarter.memory.ChildJvm;
import dev.bloomstarter.scenario.JournalScenario;
import dev.bloomstarter.scenario.TemplateContexts;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.util.FileSystemUtils;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.Observations.assertDegraded;
import static dev.bloomstarter.scenario.Observations.warnings;
import static org.assertj.core.api.Assertions.assertThat;

/** The journal that a filter has when only its snapshot's location is set. */
class DefaultJournalTests extends JournalScenario {

	@Test
	void aKillLosesNoAddUnlessItIsTurnedOff() throws IOException {
		for (boolean off : new boolean[] { false, true }) {
			Path files = Files.createTempDirectory(directory, "run");
			Path left = killed(off ? stored(files, "journal.store=none") : stored(files), files,
					(context) -> filter(context).addAll(keys("key ", 5000)));
			stored(left).run((context) -> {
				assertThat(filter(context).mightContainEach(keys("key ", 5000))).containsOnly(!off);
				assertThat(warnings(context).contains("may be missing")).isEqualTo(off);
			});
		}
	}

	@Test
	void aTemplatesFiltersLoseNoAddAndHoldNoFileOpen() throws IOException {
		Path files = Files.createTempDirectory(directory, "run");
		Path left = killed(TemplateContexts.template(files), files, (context) -> {
			long before = openFiles();
			keys("id", 200).forEach((id) -> TemplateContexts.made(context, id).addAll(keys(id + " ", 20)));
			assertThat(openFiles() - before).isLessThan(50);
		});
		TemplateContexts.template(left).run((context) -> {
			keys("id", 200).forEach((id) -> assertHolds(TemplateContexts.made(context, id), keys(id + " ", 20)));
			assertThat(registry(context).templateStatus(KEYS).degraded()).isZero();
			registry(context).delete(KEYS, "id7");
			assertThat(TemplateContexts.files(left)).noneMatch((name) -> name.startsWith("keys.id7."));
			assertThat(TemplateContexts.made(context, "id7").mightContain("id7 0")).isFalse();
		});
	}

	@Test
	void addsGoOnWithoutTheirDirectoryAndAreSavedWhenItIsBack() throws IOException {
		Path left = killed(observed(snapshots()), snapshots(), (context) -> {
			filter(context).add("before");
			FileSystemUtils.deleteRecursively(snapshots());
			until(() -> status(context).journal().lastError() != null);
			assertThat(keys("meanwhile ", 3000)).allMatch(filter(context)::add);
			assertDegraded(context, "a crash would lose the adds");
			Files.createDirectories(snapshots());
			until(() -> status(context).problems().isEmpty() && status(context).snapshot().lastError() == null);
			filter(context).add("after");
		});
		stored(left).run(
				(context) -> assertHolds(filter(context), List.of("before", "meanwhile 0", "meanwhile 2999", "after")));
	}

	@Test
	void itLeavesASaveItsRoomOnASmallVolume() throws Exception {
		Path disk = Files.createDirectory(directory.resolve("disk"));
		Assumptions.assumeTrue(
				JournalTroubleTests.run("mount", "-t", "tmpfs", "-o", "size=40m", "small", disk.toString()),
				"Mounting a small disk needs root");
		try {
			String[] thirteenMegabytes = { "expected-insertions=2500000" };
			long[] keys = LongStream.range(0, 2_500_000).toArray();
			Path left = killed(observed(disk, thirteenMegabytes), disk, (context) -> {
				registry(context).save(KEYS);
				filter(context).addAll(keys);
				until(() -> status(context).journal().lastError() == null);
				registry(context).save(KEYS);
			});
			stored(left, thirteenMegabytes)
				.run((context) -> assertThat(filter(context).mightContainEach(keys)).doesNotContain(false));
		}
		finally {
			assertThat(JournalTroubleTests.run("umount", disk.toString())).as("no file is still mapped").isTrue();
		}
	}

	@Test
	void aSecondProcessIsRefusedAfterTheLockFileWasDeleted() {
		stored(snapshots()).run((context) -> {
			Files.delete(snapshots().resolve("keys.bloom.lock"));
			assertThat(ChildJvm.run(directory, Newcomer.class.getName(), snapshots().toString()))
				.contains("another process holds");
			registry(context).save(KEYS);
		});
	}

	private static ApplicationContextRunner observed(Path files, String... settings) {
		return stored(files, settings).withConfiguration(AutoConfigurations.of(BloomActuatorAutoConfiguration.class));
	}

	private static long openFiles() {
		return (ManagementFactory
			.getOperatingSystemMXBean() instanceof com.sun.management.UnixOperatingSystemMXBean unix)
					? unix.getOpenFileDescriptorCount() : 0;
	}

	static final class Newcomer {

		public static void main(String[] args) {
			System.out.println(
					failure(stored(Path.of(args[0])).withPropertyValues("bloom.defaults.snapshot.lock-timeout=100ms"),
							SnapshotFailure.class)
						.getMessage());
		}

	}

}
