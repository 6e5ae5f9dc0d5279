package dev.bloomstarter.snapshots;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.scenario.MapStore;
import dev.bloomstarter.scenario.TableSource;
import dev.bloomstarter.store.SnapshotStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.AbstractResource;
import org.springframework.core.io.WritableResource;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@ExtendWith(OutputCaptureExtension.class)
class OtherStoresTests {

	private static final String LOCATION = "objects://user:hunter2@bucket/keys";

	private final Map<String, byte[]> objects = new ConcurrentHashMap<>();

	private volatile boolean uploadsFail;

	@Test
	void aWritableResourceKeepsTheKeysButProvesNoCleanEnd() {
		objectStore().run((context) -> filter(context).add("key"));
		objectStore().run((context) -> {
			assertHolds(filter(context), List.of("key"));
			assertThat(status(context).snapshot().restore()).isEqualTo(Restore.UNCLEAN);
		});
		assertThat(objects).containsOnlyKeys(LOCATION, LOCATION + ".state");
	}

	@Test
	void aFailedUploadIsNotCommittedAndShowsNoCredentials(CapturedOutput output) {
		objectStore().run((context) -> {
			filter(context).add("key");
			registry(context).save(KEYS);
			byte[] good = objects.get(LOCATION);
			uploadsFail = true;
			assertThatThrownBy(() -> registry(context).save(KEYS)).hasStackTraceContaining("objects://***@bucket/keys")
				.satisfies((failure) -> failure.printStackTrace(System.out));
			assertThat(objects.get(LOCATION)).isSameAs(good);
			assertThat(status(context).snapshot().toString()).contains("bucket/keys").doesNotContain("hunter2");
		});
		assertThat(output).contains("could not be saved").doesNotContain("hunter2");
	}

	@Test
	void anInvalidResourceIsCopiedAside() {
		objects.put(LOCATION, new byte[] { 1, 2, 3 });
		with(objectStore(), "snapshot.on-invalid=empty").run((context) -> filter(context).add("key"));
		assertThat(objects).hasSize(3);
		assertThat(objects.values()).contains(new byte[] { 1, 2, 3 });
	}

	@Test
	void aSuspensionOutlastsARestart() {
		ApplicationContextRunner runner = sourced(objectStore(), new TableSource(List.of("row")));
		runner.run((context) -> registry(context).suspend(KEYS));
		runner.run((context) -> {
			assertThat(status(context).state()).isEqualTo(BloomFilterState.SUSPENDED);
			registry(context).resume(KEYS).get();
		});
		runner.run((context) -> assertHolds(ready(context), List.of("row")));
	}

	@Test
	void theStoresClientOutlivesTheLastSave() {
		objectStore().withBean("test", OtherStoresTests.class, () -> this)
			.withUserConfiguration(ClientAndWriter.class)
			.run((context) -> assertThat(context).hasNotFailed());
		assertThat(uploadsFail).isTrue();
		uploadsFail = false;
		objectStore().run((context) -> assertHolds(filter(context), List.of("last")));
	}

	@Test
	void aStoreBeanNeedsOnlyToReadAndWrite() {
		SnapshotStore store = new MapStore(objects);
		ApplicationContextRunner runner = inMemory("snapshot.location=own:{name}").withBean(SnapshotStore.class,
				() -> store);
		runner.run((context) -> filter(context).add("key"));
		assertThat(objects).containsOnlyKeys("own:keys");
		sourced(runner, new TableSource(List.of("row"))).run((context) -> {
			assertHolds(ready(context), List.of("key", "row"));
			assertThatThrownBy(() -> registry(context).suspend(KEYS)).hasMessageContaining("keeps no notes");
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
		});
	}

	private ApplicationContextRunner objectStore() {
		return inMemory("snapshot.location=" + LOCATION).withInitializer((context) -> context.addProtocolResolver(
				(location, loader) -> location.startsWith("objects:") ? new StoredObject(location) : null));
	}

	static class ClientAndWriter {

		@Bean
		DisposableBean writer(BloomFilter keys) {
			return () -> keys.add("last");
		}

		@Bean
		AutoCloseable client(OtherStoresTests test) {
			return () -> test.uploadsFail = true;
		}

	}

	/** Commits on close, whether or not the writes worked. */
	private final class StoredObject extends AbstractResource implements WritableResource {

		private final String location;

		StoredObject(String location) {
			this.location = location;
		}

		@Override
		public boolean exists() {
			return objects.containsKey(location);
		}

		@Override
		public InputStream getInputStream() {
			return new ByteArrayInputStream(objects.get(location));
		}

		@Override
		public OutputStream getOutputStream() {
			ByteArrayOutputStream bytes = new ByteArrayOutputStream();
			return new OutputStream() {

				@Override
				public void write(int value) throws IOException {
					if (uploadsFail && bytes.size() > 100) {
						throw new IOException("PUT " + location + " was reset");
					}
					bytes.write(value);
				}

				@Override
				public void write(byte[] values, int offset, int length) throws IOException {
					for (int i = 0; i < length; i++) {
						write(values[offset + i]);
					}
				}

				@Override
				public void close() {
					objects.put(location, bytes.toByteArray());
				}

			};
		}

		@Override
		public String getDescription() {
			return location;
		}

	}

}
