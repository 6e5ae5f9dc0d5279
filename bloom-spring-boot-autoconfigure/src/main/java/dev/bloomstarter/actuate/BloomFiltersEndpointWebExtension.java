package dev.bloomstarter.actuate;

import java.io.UncheckedIOException;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** Gives the outcomes of the endpoint's operations their HTTP status. */
@EndpointWebExtension(endpoint = BloomFiltersEndpoint.class)
public class BloomFiltersEndpointWebExtension {

	private static final int STATUS_CONFLICT = 409;

	private final BloomFiltersEndpoint endpoint;

	/** Creates the extension. */
	public BloomFiltersEndpointWebExtension(BloomFiltersEndpoint endpoint) {
		this.endpoint = endpoint;
	}

	/** As {@link BloomFiltersEndpoint#operate}. */
	@WriteOperation
	public WebEndpointResponse<OperationResponseBody> operate(@Selector String name, @Selector String operation) {
		return respond(() -> endpoint.operate(name, operation));
	}

	/** As {@link BloomFiltersEndpoint#operateOnKey}. */
	@WriteOperation
	@SuppressWarnings("deprecation") // Spring Boot 3.5 knows only Spring's own
										// annotation.
	public WebEndpointResponse<OperationResponseBody> operateOnKey(@Selector String name, @Selector String operation,
			@org.springframework.lang.Nullable String key) {
		return respond(() -> endpoint.operateOnKey(name, operation, key));
	}

	private static WebEndpointResponse<OperationResponseBody> respond(
			Supplier<@Nullable OperationResponseBody> operation) {
		try {
			OperationResponseBody filter = operation.get();
			return (filter != null) ? new WebEndpointResponse<>(filter)
					: new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
		}
		catch (IllegalStateException ex) {
			return new WebEndpointResponse<>(new ErrorDescriptor(ex.getMessage()), STATUS_CONFLICT);
		}
		catch (UncheckedIOException ex) {
			return new WebEndpointResponse<>(new ErrorDescriptor(ex.getMessage()),
					WebEndpointResponse.STATUS_INTERNAL_SERVER_ERROR);
		}
	}

	record ErrorDescriptor(@Nullable String error) implements OperationResponseBody {
	}

}
