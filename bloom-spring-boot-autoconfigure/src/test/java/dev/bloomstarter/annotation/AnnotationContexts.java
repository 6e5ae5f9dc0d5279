package dev.bloomstarter.annotation;

import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/**
 * Contexts with a counting filter, "keys", so exact that every absent key reads as
 * absent. Its guards skip from the first call.
 */
final class AnnotationContexts {

	private AnnotationContexts() {
	}

	static ApplicationContextRunner withBean(Class<?> bean) {
		return new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class, BloomAutoConfiguration.class,
					BloomAnnotationAutoConfiguration.class))
			.withPropertyValues("bloom.defaults.expected-insertions=1000",
					"bloom.defaults.false-positive-probability=1e-9", "bloom.filters.keys.type=counting",
					"bloom.filters.plain.type=standard", "bloom.defaults.trust-adds=true",
					"bloom.defaults.audit.rate=0")
			.withBean(bean);
	}

	static CountingBloomFilter keys(ApplicationContext context) {
		return context.getBean("keys", CountingBloomFilter.class);
	}

}
