package dev.bloomstarter.sample;

import org.springframework.stereotype.Component;
import org.springframework.web.context.annotation.RequestScope;

/** Counts a request's database lookups, only so that its response can show them. */
@Component
@RequestScope
class LookupCount {

	private int count;

	public void increment() {
		count++;
	}

	public int get() {
		return count;
	}

}
