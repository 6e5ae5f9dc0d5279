package dev.bloomstarter.autoconfigure;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.InvalidSettingException;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Registers a bean for each filter that the properties or a {@code @BloomKey} declare,
 * unless the application has one of that name. Each comes from a factory method, since
 * AOT processing refuses suppliers here.
 */
record FilterBeanRegistrar(Environment environment, BeanFactory beans,
		ResourceLoader resources) implements ImportBeanDefinitionRegistrar {

	static final String FACTORY = "bloomFilterBeanFactory";

	static boolean registered(ConfigurableListableBeanFactory beans, String name) {
		String[] dependsOn = beans.containsBeanDefinition(name) ? beans.getBeanDefinition(name).getDependsOn() : null;
		return dependsOn != null && List.of(dependsOn).contains(FACTORY);
	}

	@Override
	public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
		for (MergedProperties filter : PropertiesReader.read(environment, declared(beans, resources)).configured()) {
			if (filter.isTemplate()) {
				continue;
			}
			if (registry.isBeanNameInUse(filter.name())) {
				// Now, since a bean that injects the filter would fail first, and name no
				// cause.
				refuseOtherBean(beans, filter.name(), "bloom.filters." + filter.name());
				continue;
			}
			boolean counting = filter.find(Settings.TYPE) == BloomFilterType.COUNTING;
			RootBeanDefinition definition = new RootBeanDefinition();
			definition.setTargetType(counting ? CountingBloomFilter.class : BloomFilter.class);
			// Spring quotes this to a bean that is defined later under the same name.
			definition.setResourceDescription("bloom.filters." + filter.name()
					+ ": a Bloom filter is a bean of its name, so rename the filter or the other bean");
			definition.setFactoryBeanName(FACTORY);
			definition.setUniqueFactoryMethodName(counting ? "countingFilter" : "filter");
			definition.getConstructorArgumentValues().addIndexedArgumentValue(0, filter.name());
			// Also marks the definition as ours in a way that outlasts AOT processing.
			definition.setDependsOn(FACTORY);
			registry.registerBeanDefinition(filter.name(), definition);
		}
	}

	static void refuseOtherBean(BeanFactory beans, String name, String setting) {
		Class<?> type = beans.getType(name, false);
		if (type != null && type != Object.class && !BloomFilter.class.isAssignableFrom(type)) {
			throw new InvalidSettingException(setting,
					"has the name of a bean that is no Bloom filter, but a " + type.getName(),
					"A filter is a bean of its name, so rename the filter or that bean.");
		}
	}

	static Set<String> declared(BeanFactory beans, ResourceLoader resources) {
		return hasHibernate(resources) ? EntityClasses.scanForKeys(beans, resources).filters() : Set.of();
	}

	static boolean hasHibernate(ResourceLoader resources) {
		return Stream.of(BloomJpaAutoConfiguration.HIBERNATE, BloomJpaAutoConfiguration.SPRING_ORM)
			.allMatch((type) -> ClassUtils.isPresent(type, resources.getClassLoader()));
	}

	record Factory(BloomFilterRegistry registry) {

		BloomFilter filter(String name) {
			return registry.get(name);
		}

		CountingBloomFilter countingFilter(String name) {
			return registry.getCounting(name);
		}

	}

}
