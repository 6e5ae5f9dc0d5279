package dev.bloomstarter.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

import org.springframework.core.io.UrlResource;

/**
 * Reads a URL with one request that cannot wait for ever. It extends Spring's resource to
 * send the URL's credentials as that does.
 */
final class UrlDownload extends UrlResource {

	private static final int DEFAULT_TIMEOUT_MILLIS = 60_000;

	UrlDownload(URL url) {
		super(url);
	}

	/** Returns the JDK's own setting, or a minute where that would be no limit. */
	static int timeoutMillis() {
		int configured = Integer.getInteger("sun.net.client.defaultReadTimeout", 0);
		return (configured > 0) ? configured : DEFAULT_TIMEOUT_MILLIS;
	}

	/** Opens the body, or returns nothing if the answer is "not found". */
	Optional<InputStream> open(int timeoutMillis) throws IOException {
		URLConnection connection = prepare(timeoutMillis);
		if (connection instanceof HttpURLConnection) {
			// The JDK would read on in a closed body, to use its connection again.
			connection.setRequestProperty("Connection", "close");
		}
		if (connection instanceof HttpURLConnection http && !isFound(http)) {
			return Optional.empty();
		}
		try {
			return Optional.of(new WholeBody(connection.getInputStream(), connection.getContentLengthLong()));
		}
		catch (FileNotFoundException | NoSuchFileException ex) {
			return Optional.empty();
		}
	}

	/** Asks an HTTP server for the body's tag and time, and not for the body. */
	Optional<String> version(int timeoutMillis) throws IOException {
		HttpURLConnection http = (HttpURLConnection) prepare(timeoutMillis);
		http.setRequestMethod("HEAD");
		try {
			// A signed URL is good for GET alone.
			if (http.getResponseCode() != HttpURLConnection.HTTP_OK) {
				http.disconnect();
				http = (HttpURLConnection) prepare(timeoutMillis);
				http.setRequestProperty("Range", "bytes=0-0");
			}
			if (http.getResponseCode() != HttpURLConnection.HTTP_PARTIAL && !isFound(http)) {
				throw Resources.missing();
			}
			// The tag alone where there is one: mirrors date the same content
			// differently.
			String tag = http.getHeaderField("ETag");
			String mark = (tag != null) ? tag : http.getHeaderField("Last-Modified");
			String range = http.getHeaderField("Content-Range");
			String size = (range != null) ? range.substring(range.indexOf('/') + 1)
					: http.getHeaderField("Content-Length");
			return (mark != null) ? Optional.of(mark + " " + size) : Optional.empty();
		}
		finally {
			http.disconnect();
		}
	}

	private URLConnection prepare(int timeoutMillis) throws IOException {
		URLConnection connection = getURL().openConnection();
		customizeConnection(connection);
		connection.setConnectTimeout(timeoutMillis);
		connection.setReadTimeout(timeoutMillis);
		return connection;
	}

	// The JDK would hand out the page of a redirect that it does not follow as the body.
	private static boolean isFound(HttpURLConnection http) throws IOException {
		int status = http.getResponseCode();
		if (status == HttpURLConnection.HTTP_OK || status == HttpURLConnection.HTTP_NOT_AUTHORITATIVE) {
			return true;
		}
		http.disconnect();
		if (status == HttpURLConnection.HTTP_NOT_FOUND || status == HttpURLConnection.HTTP_GONE) {
			return false;
		}
		throw new UnexpectedStatus(status);
	}

	/** The server sent neither the content nor "not found". */
	static final class UnexpectedStatus extends IOException {

		private static final long serialVersionUID = 1L;

		private final int status;

		UnexpectedStatus(int status) {
			super("the server answered with status " + status);
			this.status = status;
		}

		boolean isRefusal() {
			return status >= HttpURLConnection.HTTP_BAD_REQUEST && status <= HttpURLConnection.HTTP_FORBIDDEN;
		}

	}

}
