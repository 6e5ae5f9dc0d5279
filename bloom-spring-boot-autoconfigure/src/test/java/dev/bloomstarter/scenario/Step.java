package dev.bloomstarter.scenario;

/** What a test does in the middle of a fault or a read. */
public interface Step {

	void run() throws Exception;

}
