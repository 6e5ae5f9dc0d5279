package dev.bloomstarter.internal.advice;

import java.util.List;

import dev.bloomstarter.internal.tx.SavepointRollbacks;
import dev.bloomstarter.internal.tx.SilentTransactions;

import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.core.type.AnnotationMetadata;

/**
 * The advice behind the annotations. The auto-configuration imports this class, so
 * applications need not.
 */
@Configuration(proxyBeanMethods = false)
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
@Import(BloomAnnotationConfiguration.ProxyCreatorRegistrar.class)
public final class BloomAnnotationConfiguration {

	private static final List<String> ADVISORS_INSIDE_THE_GUARD = List.of(
			"org.springframework.transaction.config.internalTransactionAdvisor",
			"org.springframework.cache.config.internalCacheAdvisor");

	BloomAnnotationConfiguration() {
	}

	@Bean
	@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
	NamedFilters bloomGuardCounts(BeanFactory beans) {
		return new NamedFilters(beans);
	}

	@Bean
	@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
	AnnotatedMethods bloomAnnotatedMethods(NamedFilters filters, ListableBeanFactory beans) {
		return new AnnotatedMethods(beans, new AdviceParser(filters, beans));
	}

	@Bean
	@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
	MethodAdvisor bloomGuardAdvisor(AnnotatedMethods methods, BeanFactory beans) {
		return new MethodAdvisor(methods, true, () -> guardOrder(beans));
	}

	// Inside transactions. They have this order too by default, and of two equals the one
	// registered later is the inner.
	@Bean
	@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
	MethodAdvisor bloomWriteAdvisor(AnnotatedMethods methods) {
		return new MethodAdvisor(methods, false, () -> Ordered.LOWEST_PRECEDENCE);
	}

	// Just outside caching and transactions, so that access checks still come first.
	private static int guardOrder(BeanFactory beans) {
		int outermost = ADVISORS_INSIDE_THE_GUARD.stream()
			.filter(beans::containsBean)
			.mapToInt((name) -> beans.getBean(name, Ordered.class).getOrder())
			.min()
			.orElse(Ordered.LOWEST_PRECEDENCE);
		return Math.max(outermost, Ordered.HIGHEST_PRECEDENCE + 1) - 1;
	}

	@Configuration(proxyBeanMethods = false)
	@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
	@ConditionalOnClass(
			name = { "org.springframework.transaction.ReactiveTransactionManager", "reactor.core.publisher.Mono" })
	static final class ReactiveTransactionsConfiguration {

		@Bean
		@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
		static SavepointRollbacks bloomSavepointRollbacks() {
			return new SavepointRollbacks();
		}

	}

	@Configuration(proxyBeanMethods = false)
	@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
	@ConditionalOnClass(name = "org.springframework.transaction.PlatformTransactionManager")
	static final class TransactionsConfiguration {

		@Bean
		@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
		static SilentTransactions bloomSilentTransactions() {
			return new SilentTransactions();
		}

	}

	static final class ProxyCreatorRegistrar implements ImportBeanDefinitionRegistrar {

		@Override
		public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
			AopConfigUtils.registerAutoProxyCreatorIfNecessary(registry);
		}

	}

}
