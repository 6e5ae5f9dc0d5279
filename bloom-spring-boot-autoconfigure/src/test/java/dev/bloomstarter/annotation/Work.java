package dev.bloomstarter.annotation;

/** What a test has a handler do. */
final class Work {

	private Work() {
	}

	static void succeed() {
	}

	static void fail() {
		throw new ArithmeticException();
	}

}
