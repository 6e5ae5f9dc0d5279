package dev.bloomstarter.internal.advice;

import java.util.Set;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

import org.springframework.http.HttpEntity;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.ErrorResponse;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.server.ResponseStatusException;

/** HTTP statuses, returned or thrown. Safe to call without spring-web. */
final class HttpResponses {

	// By name, since some are in spring-webmvc.
	private static final Set<String> COMPLETED_LATER = Set.of(
			"org.springframework.web.context.request.async.DeferredResult",
			"org.springframework.web.context.request.async.WebAsyncTask",
			"org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter",
			"org.springframework.web.servlet.mvc.method.annotation.SseEmitter",
			"org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody");

	private HttpResponses() {
	}

	static boolean isResponse(Class<?> type) {
		return Libraries.WEB && (type == ResponseEntity.class || type == HttpEntity.class);
	}

	/** Returns whether it is one of the exceptions that stand for every status. */
	static boolean hasAnyStatus(Class<?> type) {
		return Libraries.WEB && (type == ResponseStatusException.class || type == ErrorResponseException.class);
	}

	/** Returns whether the response, or its body, is made after the method returns. */
	static boolean isCompletedLater(Declaration declaration) {
		Class<?> body = isResponse(declaration.valueClass()) ? declaration.valueType().getGeneric().toClass()
				: declaration.valueClass();
		return COMPLETED_LATER.contains(body.getName()) || Declaration.isDeferred(body);
	}

	/** Returns whether it is a response whose status is not 2xx. */
	static boolean isFailure(@Nullable Object result) {
		return Libraries.WEB && Web.isFailure(result);
	}

	static Object ok() {
		return ResponseEntity.ok().build();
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
		return Libraries.WEB ? Web.outcome(ending, ofValue) : ofValue.apply(ending);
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

		static boolean isFailure(@Nullable Object result) {
			return result instanceof ErrorResponse || result instanceof ProblemDetail
					|| (result instanceof ResponseEntity<?> response && !response.getStatusCode().is2xxSuccessful());
		}

		private static Outcome ofError(HttpStatusCode status) {
			return status.isSameCodeAs(HttpStatus.NOT_FOUND) ? Outcome.NOT_FOUND : Outcome.UNKNOWN;
		}

	}

}
