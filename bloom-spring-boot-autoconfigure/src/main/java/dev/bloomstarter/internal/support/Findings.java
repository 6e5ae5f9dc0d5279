package dev.bloomstarter.internal.support;

import java.util.ArrayList;
import java.util.List;

/** Collects what an operator should know of a filter, as its parts report it. */
public final class Findings {

	private final List<String> warnings = new ArrayList<>();

	public void warn(String warning) {
		warnings.add(warning);
	}

	public List<String> warnings() {
		return List.copyOf(warnings);
	}

}
