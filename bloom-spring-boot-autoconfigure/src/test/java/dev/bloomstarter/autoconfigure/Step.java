package dev.bloomstarter.autoconfigure;

/** What a test does in the middle of a fault or a read. */
interface Step {

	void run() throws Exception;

}
