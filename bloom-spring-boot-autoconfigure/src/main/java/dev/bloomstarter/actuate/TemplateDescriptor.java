package dev.bloomstarter.actuate;

import java.util.Map;

import dev.bloomstarter.TemplateStatus;

import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * A template as the endpoint shows it, at a size that does not grow with its filters. The
 * names of the components are the JSON's.
 */
record TemplateDescriptor(int filters, int maxFilters, int unready, int degraded, Map<String, String> problems,
		long memoryBytes, long refusals) implements OperationResponseBody {

	static TemplateDescriptor of(TemplateStatus status) {
		return new TemplateDescriptor(status.filters(), status.maxFilters(), status.unready(), status.degraded(),
				status.problems(), status.memoryBytes(), status.refusals());
	}

}
