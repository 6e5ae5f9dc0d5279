package dev.bloomstarter.actuate;

import java.util.LinkedHashMap;
import java.util.Map;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.Verification;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** Shows the configured filters, and operates them where access is unrestricted. */
@Endpoint(id = "bloomfilters", defaultAccess = Access.READ_ONLY)
public class BloomFiltersEndpoint {

	private final BloomFilterRegistry registry;

	private final BloomGuardCounts guards;

	/** Creates the endpoint. */
	public BloomFiltersEndpoint(BloomFilterRegistry registry, BloomGuardCounts guards) {
		this.registry = registry;
		this.guards = guards;
	}

	/** Describes all configured filters, and sums up those of each template. */
	@ReadOperation
	public OperationResponseBody filters() {
		Map<String, FilterDescriptor> filters = new LinkedHashMap<>();
		registry.names().forEach((name) -> filters.put(name, describe(name)));
		Map<String, TemplateDescriptor> templates = new LinkedHashMap<>();
		registry.templates()
			.forEach((name) -> templates.put(name, TemplateDescriptor.of(registry.templateStatus(name))));
		return new FiltersDescriptor(filters, templates.isEmpty() ? null : templates);
	}

	/**
	 * Describes one filter or template, or returns {@code null} if there is none of that
	 * name.
	 */
	@ReadOperation
	public @Nullable OperationResponseBody filter(@Selector String name) {
		return registry.templates().contains(name) ? TemplateDescriptor.of(registry.templateStatus(name)) : find(name);
	}

	/**
	 * Runs {@code save}, {@code suspend} or {@code verify}, or starts {@code rebuild} or
	 * {@code resume}.
	 * @return the counts of {@code verify}, or else the filter afterwards; {@code null}
	 * if there is none of that name
	 */
	@WriteOperation
	@SuppressWarnings("FutureReturnValueIgnored")
	public @Nullable OperationResponseBody operate(@Selector String name, @Selector String operation) {
		if (find(name) == null) {
			return null;
		}
		switch (operation) {
			case "save" -> registry.save(name);
			case "rebuild" -> registry.rebuild(name);
			case "suspend" -> registry.suspend(name);
			case "resume" -> registry.resume(name);
			case "verify" -> {
				Verification found = registry.verify(name);
				return new VerificationDescriptor(found.keys(), found.contradictions());
			}
			default -> {
				String reason = "The operation must be save, rebuild, suspend, resume, verify, or check with a JSON body that has a key";
				throw new InvalidEndpointRequestException(reason, reason);
			}
		}
		return filter(name);
	}

	/**
	 * As {@link #operate}, for a request with a JSON body. With a key, {@code check}
	 * gives the filter's answer and how fresh that is. It is a method of its own, since
	 * one that takes a body is refused a request without one.
	 */
	@WriteOperation
	@SuppressWarnings("deprecation") // Spring Boot 3.5 knows only Spring's own
										// annotation.
	public @Nullable OperationResponseBody operateOnKey(@Selector String name, @Selector String operation,
			@org.springframework.lang.Nullable String key) {
		if (!operation.equals("check") || key == null) {
			return operate(name, operation);
		}
		if (find(name) == null) {
			return null;
		}
		// The lookup first: it may wait for a read.
		boolean absent = registry.get(name).isCertainlyAbsent(key);
		FilterDescriptor filter = describe(name);
		return new CheckDescriptor(absent ? "absent" : "maybe", filter.state(), filter.reason(),
				filter.stalenessMillis());
	}

	// A template's filter may be deleted at any moment, so there is no asking first.
	private @Nullable FilterDescriptor find(String name) {
		try {
			return describe(name);
		}
		catch (IllegalArgumentException unknown) {
			return null;
		}
	}

	private FilterDescriptor describe(String name) {
		return FilterDescriptor.of(name, registry.status(name), guards);
	}

	record CheckDescriptor(String answer, BloomFilterState state, @Nullable String reason,
			@Nullable Double stalenessMillis) implements OperationResponseBody {
	}

	record VerificationDescriptor(long keys, long contradictions) implements OperationResponseBody {
	}

	record FiltersDescriptor(Map<String, FilterDescriptor> filters,
			@Nullable Map<String, TemplateDescriptor> templates) implements OperationResponseBody {
	}

}
