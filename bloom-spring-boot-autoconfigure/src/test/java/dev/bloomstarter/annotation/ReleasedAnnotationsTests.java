package dev.bloomstarter.annotation;

import java.lang.reflect.Method;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;

/** Holds the attributes' defaults, which japicmp ignores, against release 0.1.0. */
class ReleasedAnnotationsTests {

	@ParameterizedTest
	@ValueSource(classes = { BloomGuard.class, BloomAdd.class, BloomRemove.class })
	void onlyTheFilterIsRequired(Class<?> annotation) throws NoSuchMethodException {
		assertThat(annotation.getDeclaredMethods()).filteredOn((attribute) -> attribute.getDefaultValue() == null)
			.extracting(Method::getName)
			.isSubsetOf("filter");
		assertThat(annotation.getMethod("key").getDefaultValue()).isEqualTo("");
	}

}
