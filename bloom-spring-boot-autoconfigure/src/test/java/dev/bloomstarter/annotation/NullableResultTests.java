package dev.bloomstarter.annotation;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;

import dev.bloomstarter.internal.advice.NullableResult;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

class NullableResultTests {

	@ParameterizedTest
	@CsvSource({ "onTheType, true", "onTheMethod, true", "onAnElement, false", "unmarked, false" })
	void anyNullableOfTheResultCounts(String method, boolean nullable) throws NoSuchMethodException {
		assertThat(NullableResult.isDeclaredBy(Lookups.class.getMethod(method))).isEqualTo(nullable);
	}

	interface Lookups {

		@org.jspecify.annotations.Nullable
		String onTheType();

		@Nullable
		String onTheMethod();

		List<@org.jspecify.annotations.Nullable String> onAnElement();

		String unmarked();

	}

	@Target(ElementType.METHOD)
	@Retention(RetentionPolicy.RUNTIME)
	@interface Nullable {

	}

}
