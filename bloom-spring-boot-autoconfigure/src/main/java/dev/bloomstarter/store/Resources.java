package dev.bloomstarter.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Optional;

import dev.bloomstarter.internal.http.HttpFile;
import dev.bloomstarter.internal.http.HttpUrls;

import org.springframework.core.io.AbstractResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.UrlResource;

/**
 * Tells a missing resource from one that cannot be read. {@code exists()} alone does not,
 * since it may be false after any error.
 */
final class Resources {

	private Resources() {
	}

	/** Opens the resource, or returns nothing if it certainly does not exist. */
	static Optional<InputStream> open(Resource resource) throws IOException {
		try {
			URL url = HttpUrls.of(resource);
			if (url != null) {
				return new HttpFile(url, Map.of()).open().map(InputStream.class::cast);
			}
			// A subclass may connect in a way of its own.
			if (resource.getClass() == UrlResource.class) {
				return open(resource.getURL());
			}
			return (resource.exists() || hasContent(resource)) ? Optional.of(resource.getInputStream())
					: Optional.empty();
		}
		catch (RuntimeException ex) {
			throw new IOException(ex);
		}
	}

	// Such as one of a jar's entries. Spring's own stream would wait for ever.
	private static Optional<InputStream> open(URL url) throws IOException {
		URLConnection connection = url.openConnection();
		connection.setUseCaches(false);
		connection.setConnectTimeout(HttpUrls.timeoutMillis());
		connection.setReadTimeout(HttpUrls.timeoutMillis());
		try {
			return Optional.of(connection.getInputStream());
		}
		catch (FileNotFoundException | NoSuchFileException ex) {
			return Optional.empty();
		}
	}

	/** The file's key shows one that was moved into place with the same size and time. */
	static String versionOf(Path file) throws IOException {
		try {
			BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
			return attributes.size() + " " + attributes.lastModifiedTime() + " " + attributes.fileKey();
		}
		catch (NoSuchFileException ex) {
			throw missing();
		}
	}

	// The length is left out: many resources read themselves whole to learn it.
	static Optional<String> versionOf(Resource resource) throws IOException {
		try {
			URL url = HttpUrls.of(resource);
			if (url != null) {
				return new HttpFile(url, Map.of()).version();
			}
			long time = resource.lastModified();
			return (time > 0) ? Optional.of(Long.toString(time)) : Optional.empty();
		}
		catch (FileNotFoundException ex) {
			// Also what a resource throws that keeps no time.
			if (resource.exists()) {
				return Optional.empty();
			}
			throw missing();
		}
		catch (RuntimeException ex) {
			throw new IOException(ex);
		}
	}

	static IOException missing() {
		return new IOException("it does not exist");
	}

	// Some streams ask their store only at the first read.
	private static boolean hasContent(Resource resource) throws IOException {
		try (InputStream in = resource.getInputStream()) {
			return in.read() >= 0;
		}
		catch (IOException | RuntimeException ex) {
			if (confirmsAbsence(ex, resource)) {
				return false;
			}
			throw ex;
		}
	}

	private static boolean confirmsAbsence(Exception failure, Resource resource) {
		boolean inputFailed = false;
		for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
			if (cause instanceof FileNotFoundException || cause instanceof NoSuchFileException) {
				return true;
			}
			inputFailed |= cause instanceof IOException;
		}
		// An object store has unchecked exceptions of its own for a missing object, and
		// an exists() of its own that knows them.
		return !inputFailed && hasOwnExists(resource);
	}

	private static boolean hasOwnExists(Resource resource) {
		try {
			return resource.getClass().getMethod("exists").getDeclaringClass() != AbstractResource.class;
		}
		catch (NoSuchMethodException ex) {
			throw new IllegalStateException(ex);
		}
	}

}
