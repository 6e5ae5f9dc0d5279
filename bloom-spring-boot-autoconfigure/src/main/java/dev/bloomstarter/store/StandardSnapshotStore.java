package dev.bloomstarter.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.springframework.core.io.ContextResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;

/** Gives paths and {@code file:} locations a file slot, and others a resource slot. */
final class StandardSnapshotStore implements SnapshotStore {

	// At least two letters, so that a Windows drive is no scheme.
	private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.*-]+):");

	private final ResourceLoader resourceLoader;

	private final DirectoryLocks directoryLocks = new DirectoryLocks();

	StandardSnapshotStore(ResourceLoader resourceLoader) {
		this.resourceLoader = resourceLoader;
	}

	@Override
	public SnapshotSlot slot(String location) {
		Matcher scheme = SCHEME.matcher(location);
		if (!scheme.lookingAt()) {
			return new FileSlot(Path.of(location), directoryLocks);
		}
		Resource resource = resourceLoader.getResource(location);
		// A loader takes what it does not understand for a path in its context.
		if (resource instanceof ContextResource) {
			throw new IllegalArgumentException("nothing on the class path handles the scheme '" + scheme.group() + "'");
		}
		if (!scheme.group(1).equalsIgnoreCase("file")) {
			return new ResourceSlot(resourceLoader, location);
		}
		try {
			return new FileSlot(resource.getFile().toPath(), directoryLocks);
		}
		catch (IOException ex) {
			throw new IllegalArgumentException("it names no file", ex);
		}
	}

}
