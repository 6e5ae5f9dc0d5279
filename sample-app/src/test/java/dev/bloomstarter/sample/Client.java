package dev.bloomstarter.sample;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

import static org.awaitility.Awaitility.await;

/** Talks to the sample over real HTTP. */
record Client(int port) {

	static final Duration PATIENCE = Duration.ofSeconds(90);

	private static final HttpClient HTTP = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

	/** Delivers an event, and returns whether it was taken as new. */
	boolean delivers(String id) {
		return post("/webhooks", Map.of("id", id)).json().get("accepted").asBoolean();
	}

	Reply signUp(String email) {
		return post("/signups", Map.of("email", email));
	}

	JsonNode check(String email) {
		return get("/signups" + query(email)).json();
	}

	JsonNode filter(String name) {
		return get("/actuator/bloomfilters/" + name).json();
	}

	Reply operate(String filter, String operation) {
		return post("/actuator/bloomfilters/" + filter + "/" + operation, Map.of());
	}

	void awaitReady() {
		await().atMost(PATIENCE)
			.pollDelay(Duration.ZERO)
			.until(() -> get("/actuator/bloomfilters").json()
				.get("filters")
				.valueStream()
				.allMatch((filter) -> filter.get("state").asString().equals("READY")));
	}

	static String query(String email) {
		return "?email=" + URLEncoder.encode(email, StandardCharsets.UTF_8);
	}

	Reply get(String path) {
		return send(request(path).GET());
	}

	Reply post(String path) { return send(request(path).POST(BodyPublishers.noBody())); }

Reply delete(String path) {
		return send(request(path).DELETE());
	}

	Reply post(String path, Map<String, ?> body) {
		return send(request(path).header("Content-Type", "application/json")
			.POST(BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(body))));
	}

	private HttpRequest.Builder request(String path) {
		return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).timeout(PATIENCE);
	}

	private static Reply send(HttpRequest.Builder request) {
		try {
			HttpResponse<String> response = HTTP.send(request.build(), BodyHandlers.ofString());
			return new Reply(response.statusCode(), response.body());
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new IllegalStateException(ex);
		}
	}

	record Reply(int status, String text) {

		JsonNode json() {
			return JsonMapper.shared().readTree(text);
		}

	}

}
