package dev.bloomstarter.internal.http;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

import org.springframework.util.StringUtils;

/** A file at an {@code http:} or {@code https:} URL. No request can wait for ever. */
public final class HttpFile {

	// Redirects are followed here, since the client would give the headers to any host.
	private static final HttpClient CLIENT = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

	private static final int MOST_REDIRECTS = 20;

	private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

	// Browsers and servers take these as they are, and java.net.URI does not.
	private static final Pattern UNESCAPED = Pattern.compile("[ \"<>\\\\^`{|}\\[\\]]|%(?!\\p{XDigit}{2})");

	private final URL url;

	private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

	private final Duration timeout;

	/** Takes headers that {@link RequestHeaders#checked} has passed. */
	public HttpFile(URL url, Map<String, String> headers) {
		this(url, headers, Duration.ofMillis(HttpUrls.timeoutMillis()));
	}

	HttpFile(URL url, Map<String, String> headers, Duration timeout) {
		this.url = url;
		this.timeout = timeout;
		if (url.getUserInfo() != null) {
			String credentials = StringUtils.uriDecode(escape(url.getUserInfo()), StandardCharsets.UTF_8);
			this.headers.put("Authorization",
					"Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8)));
		}
		this.headers.putAll(headers);
	}

	/** Opens the body, or returns nothing if the answer is "not found". */
	public Optional<HttpBody> open() throws IOException {
		HttpBody body = request("GET", Map.of());
		if (body.isContent()) {
			return Optional.of(body);
		}
		body.close();
		if (body.isNotFound()) {
			return Optional.empty();
		}
		throw new UnexpectedStatus(body.status);
	}

	/** Asks for a text that changes with the body, and not for the body. */
	public Optional<String> version() throws IOException {
		try (HttpBody head = request("HEAD", Map.of())) {
			if (head.isContent()) {
				return head.version();
			}
		}
		// A signed URL is good for GET alone.
		try (HttpBody start = request("GET", Map.of("Range", "bytes=0-0"))) {
			if (start.isContent() || start.status == 206) {
				return start.version();
			}
			throw start.isNotFound() ? new IOException("it does not exist") : new UnexpectedStatus(start.status);
		}
	}

	private HttpBody request(String method, Map<String, String> more) throws IOException {
		URL target = url;
		for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
			HttpRequest.Builder request = newRequest(target).method(method, HttpRequest.BodyPublishers.noBody());
			more.forEach(request::header);
			if (isSameServer(target)) {
				headers.forEach(request::setHeader);
			}
			HttpBody body = send(request.build());
			Optional<String> location = body.headers.firstValue("Location");
			if (!REDIRECTS.contains(body.status) || location.isEmpty()) {
				return body;
			}
			body.close();
			target = follow(target, location.get());
		}
		throw new IOException("the server redirects more than " + MOST_REDIRECTS + " times");
	}

	// The JDK's messages would quote the URL.
	private static HttpRequest.Builder newRequest(URL target) throws IOException {
		try {
			String port = (target.getPort() < 0) ? "" : ":" + target.getPort();
			return HttpRequest
				.newBuilder(new URI(target.getProtocol() + "://" + target.getHost() + port + escape(target.getFile())));
		}
		catch (URISyntaxException | IllegalArgumentException ex) {
			throw new IOException("it is no valid URL. A host's name has only letters, digits, dots and dashes,"
					+ " and a password needs percent-encoding");
		}
	}

	private static String escape(String text) {
		return UNESCAPED.matcher(text).replaceAll((match) -> "%%%02X".formatted((int) match.group().charAt(0)));
	}

	/** The usual step from http to https stays on the server. */
	private boolean isSameServer(URL target) {
		return target.getHost().equalsIgnoreCase(url.getHost())
				&& (portOf(target) == portOf(url) || (portOf(url) == 80 && portOf(target) == 443));
	}

	private static int portOf(URL url) {
		return (url.getPort() < 0) ? url.getDefaultPort() : url.getPort();
	}

	private static URL follow(URL from, String location) throws IOException {
		try {
			URL to = new URL(from, location);
			if (to.getProtocol().equals("https") || to.getProtocol().equals(from.getProtocol())) {
				return to;
			}
		}
		catch (MalformedURLException ignored) {
			// Refused below, without the location, which may be signed.
		}
		throw new IOException("the server redirects from " + from.getProtocol() + " to another protocol");
	}

	// Not the request's own time-out, which newer JDKs apply to the whole body.
	private HttpBody send(HttpRequest request) throws IOException {
		CompletableFuture<HttpResponse<Flow.Publisher<List<ByteBuffer>>>> answer = CLIENT.sendAsync(request,
				HttpResponse.BodyHandlers.ofPublisher());
		try {
			return new HttpBody(answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS), timeout);
		}
		catch (TimeoutException ex) {
			throw new HttpTimeoutException("the server gave no answer for " + timeout.toMillis() + " ms");
		}
		catch (ExecutionException ex) {
			throw new IOException("the request failed: " + ex.getCause(), ex.getCause());
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new InterruptedIOException();
		}
		finally {
			if (!answer.isDone()) {
				answer.cancel(true);
			}
		}
	}

}
