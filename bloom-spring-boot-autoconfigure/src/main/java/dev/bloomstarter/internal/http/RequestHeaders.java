package dev.bloomstarter.internal.http;

import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.Map;

import dev.bloomstarter.InvalidSettingException;

/** The headers that a user gives for a URL. Their values are secrets. */
public final class RequestHeaders {

	private RequestHeaders() {
	}

	/** Returns the headers as they are sent, or refuses one that cannot be. */
	public static Map<String, String> checked(Map<String, String> given) {
		Map<String, String> headers = new HashMap<>();
		given.forEach((key, value) -> {
			// An environment variable's underscores arrive as dots, and a secret from a
			// file with its line end.
			String name = key.strip().replace('.', '-');
			try {
				HttpRequest.newBuilder().header(name, value.strip());
			}
			catch (IllegalArgumentException ex) {
				throw new InvalidSettingException("source.headers", "has a header that cannot be sent",
						"Give each a plain name and one line of text. Host, Connection and Content-Length cannot be set.");
			}
			headers.put(name, value.strip());
		});
		return headers;
	}

}
