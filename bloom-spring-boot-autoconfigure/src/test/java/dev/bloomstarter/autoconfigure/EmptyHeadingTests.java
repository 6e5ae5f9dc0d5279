package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class EmptyHeadingTests {

	@ParameterizedTest
	@ValueSource(strings = { "bloom.filters.plain:", "bloom.filters.plain: {}", "bloom.filters.plain.snapshot:" })
	void givesAFilterWithTheDefaults(String yaml) throws IOException {
		MockEnvironment environment = new MockEnvironment();
		new YamlPropertySourceLoader().load("yaml", new ByteArrayResource(yaml.getBytes(StandardCharsets.UTF_8)))
			.forEach(environment.getPropertySources()::addLast);
		assertThat(PropertiesReader.read(environment).filters()).containsOnlyKeys("plain");
	}

	@Test
	void hidesNoBadValueThatAnotherFileGivesUnderIt() {
		MockEnvironment environment = new MockEnvironment().withProperty("bloom.filters.plain", "")
			.withProperty("bloom.filters.plain.type", "cuckoo");
		assertThatExceptionOfType(BindException.class).isThrownBy(() -> PropertiesReader.read(environment))
			.withMessageContaining("bloom.filters.plain.type");
	}

}
