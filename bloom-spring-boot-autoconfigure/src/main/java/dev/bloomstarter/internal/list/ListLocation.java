package dev.bloomstarter.internal.list;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import dev.bloomstarter.internal.http.HttpFile;
import dev.bloomstarter.internal.http.HttpUrls;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotSlot;
import dev.bloomstarter.store.SnapshotStore;
import dev.bloomstarter.store.StoredSnapshot;
import org.jspecify.annotations.Nullable;

import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.AntPathMatcher;
import org.springframework.util.StringUtils;

/** Where a list is: one file, resource or URL, or the files of a pattern or directory. */
public final class ListLocation {

	// At least two letters, so that a Windows drive is no scheme.
	private static final Pattern OTHER_SCHEME = Pattern.compile("(?i)(?!file:)[a-z][a-z0-9+.*-]+:");

	/** As it was given, so it may hold credentials. */
	final String text;

	private final ResourceLoader resources;

	private final SnapshotStore store;

	private final @Nullable HttpFile download;

	/**
	 * Does no I/O.
	 * @param headers for an HTTP server
	 * @throws IllegalArgumentException if nothing handles the location
	 */
	public ListLocation(String text, Map<String, String> headers, ResourceLoader resources) {
		this.text = text;
		this.resources = resources;
		this.store = SnapshotStore.standard(resources);
		if (!isPattern()) {
			store.slot(text);
		}
		URL url = isLocal() ? null : HttpUrls.of(resources.getResource(text));
		this.download = (url != null) ? new HttpFile(url, headers) : null;
	}

	/** Returns the location without credentials. */
	String name() {
		return isPattern() ? text : part(text).name();
	}

	/** Returns whether it is fetched with the headers. */
	public boolean isHttp() {
		return download != null;
	}

	boolean isLocal() {
		return isOnClassPath() || !OTHER_SCHEME.matcher(text).lookingAt();
	}

	private boolean isOnClassPath() {
		return text.startsWith("classpath:") || text.startsWith("classpath*:");
	}

	private boolean isPattern() {
		return isLocal() && text.contains("*");
	}

	/** Visits the files as they are now. */
	void forEachPart(ListFormat format, Visitor visitor) throws IOException {
		// A million range files are not sorted, which would need their names in memory.
		boolean ranges = format.kind() == ListFormat.Kind.PWNED;
		try (Stream<String> places = places(ranges)) {
			Iterator<String> each = (ranges ? places : places.sorted()).iterator();
			if (!each.hasNext()) {
				throw new IOException("no file matches it. Correct source.location.");
			}
			while (each.hasNext()) {
				visitor.visit(part(each.next()));
			}
		}
		catch (UncheckedIOException ex) {
			throw Objects.requireNonNull(ex.getCause());
		}
	}

	private Stream<String> places(boolean ranges) throws IOException {
		if (isPattern() && isOnClassPath()) {
			return classPathMatches();
		}
		if (isPattern()) {
			String path = text.replaceFirst("(?i)^file:", "").replace(File.separatorChar, '/');
			int split = path.lastIndexOf('/', path.indexOf('*')) + 1;
			String directory = path.substring(0, split);
			return files(Path.of(part(path.equals(text) ? directory : "file:" + directory + ".").name()),
					path.substring(split));
		}
		Path path = part(text).file();
		// The downloader keeps an index beside its range files.
		return (path == null || !Files.isDirectory(path)) ? Stream.of(text)
				: files(path, "*").filter((file) -> !ranges || PwnedLines.rangeOf(file) != null);
	}

	private Stream<String> classPathMatches() throws IOException {
		List<String> matches = new ArrayList<>();
		for (Resource resource : new PathMatchingResourcePatternResolver(resources).getResources(text)) {
			if (resource.isReadable() || resource.contentLength() == 0) {
				matches.add(resource.getURL().toString());
			}
		}
		return matches.stream().filter((match) -> !match.endsWith("/"));
	}

	// Spring's own search only logs a directory that it cannot read, and returns the
	// files that it has found so far.
	@SuppressWarnings("StreamResourceLeak")
	private static Stream<String> files(Path root, String pattern) throws IOException {
		AntPathMatcher matcher = new AntPathMatcher();
		int depth = pattern.contains("**") ? Integer.MAX_VALUE : StringUtils.countOccurrencesOf(pattern, "/") + 1;
		return Files.find(root, depth, (file, attributes) -> {
			String name = root.relativize(file).toString().replace(File.separatorChar, '/');
			// As in a shell: editors and copying tools hide their unfinished files.
			return !attributes.isDirectory() && !("/" + name).contains("/.") && matcher.match(pattern, name);
		}, FileVisitOption.FOLLOW_LINKS).map(Path::toString);
	}

	private Part part(String place) {
		SnapshotSlot slot = store.slot(place);
		Optional<String> path = slot.canonicalLocation();
		return new Part(path.orElseGet(() -> Secrets.mask(place)), path.map(Path::of).orElse(null), slot, download);
	}

	interface Visitor {

		void visit(Part part) throws IOException;

	}

	/** One file of a list, with its path if it is on disk. */
	record Part(String name, @Nullable Path file, SnapshotSlot slot, @Nullable HttpFile download) {

		InputStream open() throws IOException {
			return ((download != null) ? download.open() : slot.read().map(StoredSnapshot::content))
				.orElseThrow(() -> new IOException("it does not exist. Correct source.location."));
		}

		Optional<String> version() throws IOException {
			return (download != null) ? download.version() : slot.version();
		}

	}

}
