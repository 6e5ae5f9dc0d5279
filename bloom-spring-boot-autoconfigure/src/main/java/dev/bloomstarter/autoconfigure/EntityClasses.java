package dev.bloomstarter.autoconfigure;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

import dev.bloomstarter.internal.jpa.DeclaredKeys;
import jakarta.persistence.EntityManagerFactory;

import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.ResourceLoader;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypesScanner;

/** Finds the application's entities without starting Hibernate. */
final class EntityClasses {

	// The bean of @EntityScan, in Spring Boot 4 and in 3.5.
	private static final List<String> ENTITY_SCANS = List.of(
			"org.springframework.boot.persistence.autoconfigure.EntityScanPackages",
			"org.springframework.boot.autoconfigure.domain.EntityScanPackages");

	private EntityClasses() {
	}

	static DeclaredKeys keys(ApplicationContext context) {
		return new DeclaredKeys(
				managedTypes(context).stream().flatMap((types) -> types.getManagedClassNames().stream()).toList(),
				context.getClassLoader());
	}

	// Boot lists them only for the factory that it makes itself.
	private static Collection<PersistenceManagedTypes> managedTypes(ApplicationContext context) {
		if (context.getBeanNamesForType(EntityManagerFactory.class, true, false).length == 0) {
			return List.of();
		}
		Collection<PersistenceManagedTypes> listed = context.getBeansOfType(PersistenceManagedTypes.class, true, false)
			.values();
		return listed.isEmpty() ? List.of(scan(context, context)) : listed;
	}

	/** Looks where Spring Boot will, while no bean of the application may be made yet. */
	static DeclaredKeys scanForKeys(BeanFactory beans, ResourceLoader resources) {
		// In a factory of its own: later auto-configurations may add packages, which a
		// bean that exists by then would not see.
		ConfigurableListableBeanFactory application = (ConfigurableListableBeanFactory) beans;
		DefaultListableBeanFactory scratch = new DefaultListableBeanFactory();
		Stream.concat(ENTITY_SCANS.stream(), Stream.of(AutoConfigurationPackages.class.getName()))
			.filter(application::containsBeanDefinition)
			.forEach((name) -> scratch.registerBeanDefinition(name, application.getBeanDefinition(name)));
		return new DeclaredKeys(scan(scratch, resources).getManagedClassNames(), resources.getClassLoader());
	}

	private static PersistenceManagedTypes scan(BeanFactory beans, ResourceLoader resources) {
		List<?> packages = ENTITY_SCANS.stream()
			.filter(beans::containsBean)
			.<List<?>>map((name) -> (List<?>) Objects
				.requireNonNull(PropertyAccessorFactory.forBeanPropertyAccess(beans.getBean(name))
					.getPropertyValue("packageNames")))
			.findFirst()
			.orElseGet(() -> AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of());
		return new PersistenceManagedTypesScanner(resources)
			.scan(packages.stream().map(Object::toString).toArray(String[]::new));
	}

}
