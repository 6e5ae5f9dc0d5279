package dev.bloomstarter.annotation;

import java.util.function.Function;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ClassUtils;
import org.springframework.web.ErrorResponse;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.server.ResponseStatusException;

/** Status 404, returned or thrown. Safe to call without spring-web. */
final class HttpResponses {

	private static final boolean WEB_PRESENT = ClassUtils.isPresent("org.springframework.http.ResponseEntity",
			HttpResponses.class.getClassLoader());

	private HttpResponses() {
	}

	static boolean isResponse(Class<?> type) {
		return WEB_PRESENT && (type == ResponseEntity.class || type == HttpEntity.class);
	}

	/** Returns whether it is one of the exceptions that stand for every status. */
	static boolean hasAnyStatus(Class<?> type) {
		return WEB_PRESENT && (type == ResponseStatusException.class || type == ErrorResponseException.class);
	}

	static Object notFound() {
		return ResponseEntity.notFound().build();
	}

	static Object notFoundStatus() {
		return HttpStatus.NOT_FOUND;
	}

	/**
	 * Judges a response by its status. The body of a successful one, and all that is no
	 * response, is left to the function.
	 */
	static Outcome outcome(@Nullable Object ending, Function<@Nullable Object, Outcome> ofValue) {
		return WEB_PRESENT ? Web.outcome(ending, ofValue) : ofValue.apply(ending);
	}

	// Apart, since the JVM may load the types that a class converts between.
	private static final class Web {

		static Outcome outcome(@Nullable Object ending, Function<@Nullable Object, Outcome> ofValue) {
			if (ending instanceof ErrorResponse error) {
				return ofError(error.getStatusCode());
			}
			if (ending instanceof ResponseEntity<?> response && !response.getStatusCode().is2xxSuccessful()) {
				return ofError(response.getStatusCode());
			}
			if (ending instanceof HttpEntity<?> entity) {
				return entity.hasBody() ? ofValue.apply(entity.getBody()) : Outcome.UNKNOWN;
			}
			return ofValue.apply(ending);
		}

		private static Outcome ofError(HttpStatusCode status) {
			return status.isSameCodeAs(HttpStatus.NOT_FOUND) ? Outcome.NOT_FOUND : Outcome.UNKNOWN;
		}

	}

}
