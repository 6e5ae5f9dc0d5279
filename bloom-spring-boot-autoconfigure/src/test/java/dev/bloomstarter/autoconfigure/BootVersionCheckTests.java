package dev.bloomstarter.autoconfigure;

import dev.bloomstarter.InvalidSettingException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.SpringApplication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;

/** {@code .ci/install-check --all} starts a real application on Spring Boot 3.4. */
class BootVersionCheckTests {

	@ParameterizedTest
	@ValueSource(strings = { "2.7.18", "3.0.0", "3.4.13", "3.4.0-SNAPSHOT" })
	void anOlderBootIsRefusedByName(String version) {
		assertThatExceptionOfType(InvalidSettingException.class).isThrownBy(() -> BootVersionCheck.check(version))
			.withMessageContainingAll("Spring Boot " + version + " is too old", "3.5 or later");
	}

	@ParameterizedTest
	@NullSource
	@ValueSource(strings = { "3.5.0", "3.5.16", "4.0.0-M1", "4.2.0", "10.1.0" })
	void anyOtherIsAccepted(String version) {
		assertThatNoException().isThrownBy(() -> BootVersionCheck.check(version));
	}

	@Test
	void everyApplicationIsChecked() {
		assertThat(new SpringApplication().getInitializers()).hasAtLeastOneElementOfType(BootVersionCheck.class);
	}

}
