package dev.bloomstarter.store;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import dev.bloomstarter.memory.ChildJvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

class WriterLockTests {

	private static final String IN_THIS_JVM = "another application context in this JVM holds";

	@TempDir
	Path directory;

	@Test
	void aSecondClassLoaderIsTurnedAwayAndLeavesTheLockEvenOnceUnloaded() throws Exception {
		try (SnapshotSlot first = new FileSlot(directory.resolve("keys"))) {
			first.claim(Duration.ZERO);
			WeakReference<ClassLoader> second = turnAwayAnotherClassLoader();
			await().until(() -> {
				System.gc();
				return second.get() == null;
			});
			assertThat(claimInAnotherProcess()).startsWith("another process holds");
		}
		try (URLClassLoader loader = anotherClassLoader()) {
			claimIn(loader).close();
		}
		assertThat(claimInAnotherProcess()).startsWith("claimed");
	}

	private WeakReference<ClassLoader> turnAwayAnotherClassLoader() throws IOException {
		try (URLClassLoader loader = anotherClassLoader()) {
			assertThatThrownBy(() -> claimIn(loader)).cause()
				.hasMessageStartingWith(IN_THIS_JVM)
				.matches((failure) -> failure.getClass().getName().equals(SnapshotInUseException.class.getName()));
			return new WeakReference<>(loader);
		}
	}

	private static URLClassLoader anotherClassLoader() {
		return new URLClassLoader(new URL[] { FileSlot.class.getProtectionDomain().getCodeSource().getLocation() },
				ClassLoader.getPlatformClassLoader());
	}

	private Closeable claimIn(ClassLoader loader) throws ReflectiveOperationException {
		Constructor<?> constructor = loader.loadClass(FileSlot.class.getName()).getDeclaredConstructor(Path.class);
		constructor.setAccessible(true);
		Object slot = constructor.newInstance(directory.resolve("keys"));
		Method claim = loader.loadClass(SnapshotSlot.class.getName()).getMethod("claim", Duration.class);
		claim.invoke(slot, Duration.ofMillis(100));
		return (Closeable) slot;
	}

	private String claimInAnotherProcess() throws Exception {
		return ChildJvm.run(directory, Claimant.class.getName());
	}

	static class Claimant {

		public static void main(String[] arguments) throws IOException {
			try (SnapshotSlot slot = new FileSlot(Path.of("keys"))) {
				slot.claim(Duration.ZERO);
				System.out.println("claimed");
			}
			catch (SnapshotInUseException ex) {
				System.out.println(ex.getMessage());
			}
		}

	}

}
