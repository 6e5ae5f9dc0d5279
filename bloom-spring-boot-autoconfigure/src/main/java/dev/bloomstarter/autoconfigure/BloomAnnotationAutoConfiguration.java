package dev.bloomstarter.autoconfigure;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.annotation.BloomAnnotationConfiguration;

/**
 * Makes the method annotations work. It comes last, which puts adds and removes inside
 * the transaction of the same method.
 */
@AutoConfiguration(after = BloomAutoConfiguration.class,
		afterName = "org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration")
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnBean(BloomFilterRegistry.class)
@Import(BloomAnnotationConfiguration.class)
public final class BloomAnnotationAutoConfiguration {

	BloomAnnotationAutoConfiguration() {
	}

}
