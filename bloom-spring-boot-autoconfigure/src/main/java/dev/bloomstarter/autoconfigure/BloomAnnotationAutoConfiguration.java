package dev.bloomstarter.autoconfigure;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.internal.advice.BloomAnnotationConfiguration;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;

/**
 * Makes the method annotations work. It comes last, which puts adds and removes inside
 * the transaction of the same method.
 */
@AutoConfiguration(after = BloomAutoConfiguration.class,
		afterName = { "org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration",
				"org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration" })
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnBean(BloomFilterRegistry.class)
@Import(BloomAnnotationConfiguration.class)
public final class BloomAnnotationAutoConfiguration {

	BloomAnnotationAutoConfiguration() {
	}

}
