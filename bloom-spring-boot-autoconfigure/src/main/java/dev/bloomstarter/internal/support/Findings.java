package dev.bloomstarter.internal.support;

import java.util.ArrayList;
import java.util.List;

/** Collects what an operator should know of a filter, as its parts report it. */
public final class Findings {

	private final List<String> warnings = new ArrayList<>();

	private final List<String> problems = new ArrayList<>();

	/** Takes a warning that also degrades health. */
	public void degrade(String problem) {
		problems.add(problem);
		warn(problem);
	}

	public List<String> problems() {
		return List.copyOf(problems);
	}

	/**
	 * Takes a sentence that stays the same while its cause lasts, and so is logged once.
	 */
	public void warn(String warning) {
		warnings.add(warning);
	}

	public List<String> warnings() {
		return List.copyOf(warnings);
	}

}
