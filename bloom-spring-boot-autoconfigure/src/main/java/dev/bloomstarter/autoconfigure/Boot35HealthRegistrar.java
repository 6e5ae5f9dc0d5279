package dev.bloomstarter.autoconfigure;

import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Declares the indicator of a {@link Boot35HealthContributor}. A bean method could not
 * name its type, which Actuator must know before the bean exists.
 */
record Boot35HealthRegistrar(Environment environment) implements ImportBeanDefinitionRegistrar {

	@Override
	public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
		String name = metadata.getAnnotations().get(Boot35HealthContributor.class).getString("value");
		String indicator = name + "HealthIndicator";
		if (!isEnabled(name) || registry.isBeanNameInUse(indicator)
				|| registry.isBeanNameInUse(name + "HealthContributor")) {
			return;
		}
		RootBeanDefinition definition = new RootBeanDefinition(Boot35HealthIndicator.class);
		definition.setTargetType(Boot35HealthIndicator.type());
		definition.setUniqueFactoryMethodName("of");
		definition.getConstructorArgumentValues()
			.addIndexedArgumentValue(0, new RuntimeBeanReference(name + "HealthCheck"));
		registry.registerBeanDefinition(indicator, definition);
	}

	// Dashes make the name canonical, so that any spelling of it is found.
	private boolean isEnabled(String name) {
		return environment.getProperty("management.health." + DataObjectPropertyName.toDashedForm(name) + ".enabled",
				Boolean.class, environment.getProperty("management.health.defaults.enabled", Boolean.class, true));
	}

}
