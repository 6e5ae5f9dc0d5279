package dev.bloomstarter.actuate;

import java.util.LinkedHashMap;
import java.util.Map;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomGuardCounts;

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

	/** Describes all filters. */
	@ReadOperation
	public OperationResponseBody filters() {
		Map<String, FilterDescriptor> filters = new LinkedHashMap<>();
		registry.names().forEach((name) -> filters.put(name, describe(name)));
		return new FiltersDescriptor(filters);
	}

	/** Describes one filter, or returns {@code null} if there is none of that name. */
	@ReadOperation
	public @Nullable OperationResponseBody filter(@Selector String name) {
		return registry.names().contains(name) ? describe(name) : null;
	}

	/**
	 * Runs {@code save} or {@code suspend}, or starts {@code rebuild} or {@code resume}.
	 * @return the filter afterwards, or {@code null} if there is none of that name
	 */
	@WriteOperation
	@SuppressWarnings("FutureReturnValueIgnored")
	public @Nullable OperationResponseBody operate(@Selector String name, @Selector String operation) {
		if (!registry.names().contains(name)) {
			return null;
		}
		switch (operation) {
			case "save" -> registry.save(name);
			case "rebuild" -> registry.rebuild(name);
			case "suspend" -> registry.suspend(name);
			case "resume" -> registry.resume(name);
			default -> {
				String reason = "The operation must be save, rebuild, suspend or resume";
				throw new InvalidEndpointRequestException(reason, reason);
			}
		}
		return filter(name);
	}

	private FilterDescriptor describe(String name) {
		return FilterDescriptor.of(name, registry.status(name), guards);
	}

	record FiltersDescriptor(Map<String, FilterDescriptor> filters) implements OperationResponseBody {
	}

}
