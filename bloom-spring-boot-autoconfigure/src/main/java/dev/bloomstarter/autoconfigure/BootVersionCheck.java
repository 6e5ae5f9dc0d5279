package dev.bloomstarter.autoconfigure;

import java.util.regex.Pattern;

import dev.bloomstarter.InvalidSettingException;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Refuses a Spring Boot that is too old, before any configuration is read. There, a
 * condition that it does not know would be ignored silently.
 */
final class BootVersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {

	private static final Pattern TOO_OLD = Pattern.compile("([12]|3\\.[0-4])\\..*");

	@Override
	public void initialize(ConfigurableApplicationContext context) {
		check(SpringBootVersion.getVersion());
	}

	static void check(@Nullable String version) {
		if (version != null && TOO_OLD.matcher(version).matches()) {
			throw new InvalidSettingException("Spring Boot " + version, "is too old for the Bloom filter starter",
					"Upgrade to Spring Boot 3.5 or later, or remove bloom-spring-boot-starter.");
		}
	}

}
