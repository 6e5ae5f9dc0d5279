package dev.bloomstarter.annotation;

import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.bloomstarter.test.AutoConfigureBloomFilters;

import static org.assertj.core.api.Assertions.assertThat;

/** Holds what japicmp ignores in annotations against releases 0.1.0 and 0.2.0. */
class ReleasedAnnotationsTests {

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			annotation.BloomGuard          | METHOD       | filter | key=,orThrow=class java.lang.Throwable
			annotation.BloomAdd            | METHOD       | filter | key=
			annotation.BloomRemove         | METHOD       | filter | key=
			annotation.BloomOnce           | METHOD       | filter | key=
			jpa.BloomKey                   | FIELD,METHOD | value  | ''
			test.AutoConfigureBloomFilters | TYPE         | ''     | guardsSkip=false,loadSources=true
			""")
	void annotationKeepsItsTargetsAndDefaults(String name, String targets, String required, String defaults)
			throws ClassNotFoundException {
		Class<?> annotation = Class.forName("dev.bloomstarter." + name);
		assertThat(annotation.getAnnotation(Target.class).value()).extracting(Enum::name).containsAll(items(targets));
		assertThat(annotation.getDeclaredMethods()).filteredOn((attribute) -> attribute.getDefaultValue() == null)
			.extracting(Method::getName)
			.isSubsetOf(required);
		assertThat(annotation.getDeclaredMethods())
			.extracting((attribute) -> attribute.getName() + "=" + attribute.getDefaultValue())
			.containsAll(items(defaults));
	}

	@Test
	void annotationsStayRepeatableOrInherited() {
		assertThat(BloomAdd.class).hasAnnotation(Repeatable.class);
		assertThat(BloomRemove.class).hasAnnotation(Repeatable.class);
		assertThat(AutoConfigureBloomFilters.class).hasAnnotation(Inherited.class);
	}

	private static List<String> items(String list) {
		return Arrays.stream(list.split(",")).filter((item) -> !item.isEmpty()).toList();
	}

}
