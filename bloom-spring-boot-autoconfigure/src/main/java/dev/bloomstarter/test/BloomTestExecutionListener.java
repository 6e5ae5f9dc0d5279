package dev.bloomstarter.test;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.internal.bean.ManagedFilters;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractTestExecutionListener;

/** Renews the filters before each method of an annotated test. */
final class BloomTestExecutionListener extends AbstractTestExecutionListener {

	// Just before the test's transaction begins, for whose locks a load would wait.
	@Override
	public int getOrder() {
		return 3900;
	}

	@Override
	public void beforeTestMethod(TestContext test) {
		if (!TestContextAnnotationUtils.hasAnnotation(test.getTestClass(), AutoConfigureBloomFilters.class)) {
			return;
		}
		try {
			test.getApplicationContext().getBeanProvider(ManagedFilters.class).ifAvailable(ManagedFilters::renew);
		}
		catch (BloomFilterUnavailableException ex) {
			throw new IllegalStateException(ex.getMessage()
					+ ". Make its source work before the test begins, or use @AutoConfigureBloomFilters(loadSources = false).",
					ex);
		}
	}

}
