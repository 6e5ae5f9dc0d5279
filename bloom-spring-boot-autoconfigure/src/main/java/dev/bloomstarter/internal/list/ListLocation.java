package dev.bloomstarter.internal.list;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotSlot;
import dev.bloomstarter.store.SnapshotStore;

import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.AntPathMatcher;
import org.springframework.util.StringUtils;

/** Where a list is: one file, resource or URL, or all that a pattern matches. */
public final class ListLocation {

	// At least two letters, so that a Windows drive is no scheme.
	private static final Pattern OTHER_SCHEME = Pattern.compile("(?i)(?!file:)[a-z][a-z0-9+.*-]+:");

	private final String location;

	private final ResourceLoader resources;

	private final SnapshotStore store;

	/**
	 * Does no I/O.
	 * @throws IllegalArgumentException if nothing handles the location
	 */
	public ListLocation(String location, ResourceLoader resources) {
		this.location = location;
		this.resources = resources;
		this.store = SnapshotStore.standard(resources);
		if (!isPattern()) {
			store.slot(location);
		}
	}

	/** Returns the location without credentials. */
	String name() {
		return isPattern() ? location : part(location).name();
	}

	/** Returns what tells it from other locations. Only a hash of it may be kept. */
	String identity() {
		return location;
	}

	boolean isLocal() {
		return isOnClassPath() || !OTHER_SCHEME.matcher(location).lookingAt();
	}

	private boolean isOnClassPath() {
		return location.startsWith("classpath:") || location.startsWith("classpath*:");
	}

	private boolean isPattern() {
		return isLocal() && location.contains("*");
	}

	/** Returns the files as they are now, in the order of their names. */
	List<Part> parts() throws IOException {
		if (!isPattern()) {
			return List.of(part(location));
		}
		List<String> matches = isOnClassPath() ? classPathMatches() : fileMatches();
		if (matches.isEmpty()) {
			throw new IOException("no file matches it. Correct source.location.");
		}
		return matches.stream().sorted().map(this::part).toList();
	}

	private Part part(String place) {
		SnapshotSlot slot = store.slot(place);
		return new Part(Secrets.mask(slot.canonicalLocation().orElse(place)), slot);
	}

	private List<String> classPathMatches() throws IOException {
		List<String> matches = new ArrayList<>();
		for (Resource resource : new PathMatchingResourcePatternResolver(resources).getResources(location)) {
			if (resource.isReadable() || resource.contentLength() == 0) {
				matches.add(resource.getURL().toString());
			}
		}
		return matches.stream().filter((match) -> !match.endsWith("/")).toList();
	}

	// Spring's own search only logs a directory that it cannot read, and returns the
	// files that it has found so far.
	private List<String> fileMatches() throws IOException {
		String path = location.replaceFirst("(?i)^file:", "").replace(File.separatorChar, '/');
		int split = path.lastIndexOf('/', path.indexOf('*')) + 1;
		String directory = path.substring(0, split);
		Path root = Path.of(part(path.equals(location) ? directory : "file:" + directory + ".").name());
		String pattern = path.substring(split);
		AntPathMatcher matcher = new AntPathMatcher();
		int depth = pattern.contains("**") ? Integer.MAX_VALUE : StringUtils.countOccurrencesOf(pattern, "/") + 1;
		try (Stream<Path> files = Files.walk(root, depth, FileVisitOption.FOLLOW_LINKS)) {
			return files.filter((file) -> {
				String name = root.relativize(file).toString().replace(File.separatorChar, '/');
				// As in a shell: editors and copying tools hide their unfinished files.
				return !("/" + name).contains("/.") && matcher.match(pattern, name) && !Files.isDirectory(file);
			}).map(Path::toString).toList();
		}
		catch (UncheckedIOException ex) {
			throw Objects.requireNonNull(ex.getCause());
		}
	}

	/** One file of a list. */
	record Part(String name, SnapshotSlot slot) {

		InputStream open() throws IOException {
			return slot.read()
				.orElseThrow(() -> new IOException("it does not exist. Correct source.location."))
				.content();
		}

	}

}
