package dev.bloomstarter.store;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.NoSuchElementException;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.io.AbstractResource;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.InputStreamSource;
import org.springframework.core.io.Resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

class ResourceReadingTests {

	static Stream<Resource> missing() {
		return Stream.of(new Plain(failing(new FileNotFoundException())),
				new Plain(failing(new NoSuchFileException("a"))),
				new Plain(failing(new UncheckedIOException(new FileNotFoundException()))),
				new Denied(failing(new NoSuchElementException())), new Denied(InputStream::nullInputStream),
				new Denied(() -> new FilterInputStream(InputStream.nullInputStream()) {
					@Override
					public int read() {
						throw new NoSuchElementException("noticed only at the first read");
					}

					@Override
					public int read(byte[] buffer, int offset, int length) {
						return read();
					}
				}));
	}

	static Stream<Resource> broken() {
		return Stream.of(new Plain(failing(new ConnectException())), new Plain(failing(new IllegalStateException())),
				new Denied(failing(new IOException("reset"))),
				new Denied(failing(new IllegalStateException(new ConnectException()))),
				new Plain(InputStream::nullInputStream) {
					@Override
					public boolean exists() {
						throw new IllegalStateException("access denied");
					}
				});
	}

	@ParameterizedTest
	@MethodSource("missing")
	void notFoundMeansNoSnapshotAndNoNote(Resource resource) throws IOException {
		assertThat(slot(resource).read()).isEmpty();
		assertThat(slot(resource).readNote()).isEmpty();
	}

	@ParameterizedTest
	@MethodSource("broken")
	void anErrorIsAFailure(Resource resource) {
		assertThatIOException().isThrownBy(slot(resource)::read);
		assertThatIOException().isThrownBy(slot(resource)::readNote);
	}

	@Test
	void whatCanBeReadExists() throws IOException {
		SnapshotSlot slot = slot(new Denied(() -> new ByteArrayInputStream(new byte[] { 'a', 'b' })));
		assertThat(slot.read().orElseThrow().content()).hasContent("ab");
		assertThat(slot.readNote()).isEqualTo("ab");
	}

	@Test
	void aNoteHoldsUpTo1024Bytes(@TempDir Path directory) throws IOException {
		try (SnapshotSlot slot = new FileSlot(directory.resolve("keys"))) {
			slot.writeNote("n".repeat(1024));
			assertThat(slot.readNote()).hasSize(1024);
		}
	}

	private static SnapshotSlot slot(Resource resource) {
		DefaultResourceLoader loader = new DefaultResourceLoader();
		loader.addProtocolResolver((location, unused) -> resource);
		return SnapshotStore.standard(loader).slot("objects://bucket/keys");
	}

	private static InputStreamSource failing(Exception failure) {
		return () -> {
			if (failure instanceof IOException checked) {
				throw checked;
			}
			throw (RuntimeException) failure;
		};
	}

	/** Inherits an {@code exists()} that is false after any error. */
	private static class Plain extends AbstractResource {

		private final InputStreamSource content;

		Plain(InputStreamSource content) {
			this.content = content;
		}

		@Override
		public InputStream getInputStream() throws IOException {
			return content.getInputStream();
		}

		@Override
		public String getDescription() {
			return getClass().getName();
		}

	}

	/** Its store says that it does not exist. */
	private static final class Denied extends Plain {

		Denied(InputStreamSource content) {
			super(content);
		}

		@Override
		public boolean exists() {
			return false;
		}

	}

}
