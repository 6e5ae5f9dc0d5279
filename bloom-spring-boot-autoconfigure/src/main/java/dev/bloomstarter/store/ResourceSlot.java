package dev.bloomstarter.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;

import dev.bloomstarter.internal.http.UnexpectedStatus;

import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.io.WritableResource;

/**
 * A snapshot in a Spring resource, such as one on the class path or in an object store.
 */
final class ResourceSlot implements SnapshotSlot {

	private final ResourceLoader resourceLoader;

	private final String location;

	ResourceSlot(ResourceLoader resourceLoader, String location) {
		this.resourceLoader = resourceLoader;
		this.location = location;
	}

	// Not isWritable(), which is false for much that does not exist yet.
	@Override
	public boolean isReadOnly() {
		return !(resource("") instanceof WritableResource);
	}

	// The length is left out: many resources read themselves whole to learn it.
	@Override
	public Optional<StoredSnapshot> read() throws IOException {
		return Resources.open(resource("")).map((in) -> new StoredSnapshot(in, OptionalLong.empty()));
	}

	@Override
	public Optional<String> version() throws IOException {
		return Resources.versionOf(resource(""));
	}

	// Some object stores commit on close() even after a failed write, so theirs is opened
	// only once the whole snapshot exists, and is closed only once all of it has gone in.
	@Override
	public void write(Content content) throws IOException {
		Path staged = Files.createTempFile("bloom-", ".tmp");
		try (FileChannel channel = FileChannel.open(staged, StandardOpenOption.READ, StandardOpenOption.WRITE,
				StandardOpenOption.DELETE_ON_CLOSE)) {
			content.writeTo(Channels.newOutputStream(channel));
			upload("", Channels.newInputStream(channel.position(0))::transferTo);
		}
	}

	@Override
	public String moveAside() throws IOException {
		String suffix = ".invalid-" + UUID.randomUUID();
		try (InputStream in = resource("").getInputStream()) {
			upload(suffix, in::transferTo);
		}
		return location + suffix;
	}

	@Override
	public String readNote() throws IOException {
		try (InputStream in = Resources.open(resource(".state")).orElseGet(InputStream::nullInputStream)) {
			return Notes.read(in);
		}
		catch (UnexpectedStatus ex) {
			// The suffix has gone into the query, and spoilt a signature that is good for
			// the snapshot alone.
			if (ex.isRefusal() && location.contains("?")) {
				return "";
			}
			throw new IOException(
					ex.getMessage() + " for the .state file beside it, which must be readable or give 404");
		}
	}

	@Override
	public boolean writeNote(String note) throws IOException {
		upload(".state", Notes.content(note));
		return true;
	}

	private void upload(String suffix, Content content) throws IOException {
		if (!(resource(suffix) instanceof WritableResource target)) {
			throw new IOException("the resource cannot be written");
		}
		OutputStream out = target.getOutputStream();
		content.writeTo(out);
		out.close();
	}

	private Resource resource(String suffix) {
		return resourceLoader.getResource(location + suffix);
	}

}
