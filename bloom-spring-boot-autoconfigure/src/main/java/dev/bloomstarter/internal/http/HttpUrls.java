package dev.bloomstarter.internal.http;

import java.net.URL;

import org.jspecify.annotations.Nullable;

import org.springframework.core.io.Resource;
import org.springframework.core.io.UrlResource;

/** What can be said of URLs without starting the client of {@link HttpFile}. */
public final class HttpUrls {

	private HttpUrls() {
	}

	/** Returns the JDK's own setting, or a minute where that would be no limit. */
	public static int timeoutMillis() {
		int configured = Integer.getInteger("sun.net.client.defaultReadTimeout", 0);
		return (configured > 0) ? configured : 60_000;
	}

	/** Returns the resource's URL, if it is one of HTTP. */
	public static @Nullable URL of(Resource resource) {
		// A subclass may connect in a way of its own.
		URL url = (resource.getClass() == UrlResource.class) ? ((UrlResource) resource).getURL() : null;
		return (url != null && url.getProtocol().matches("https?")) ? url : null;
	}

}
