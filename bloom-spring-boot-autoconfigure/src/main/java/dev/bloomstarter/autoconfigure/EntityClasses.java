package dev.bloomstarter.autoconfigure;

import java.util.Collection;
import java.util.List;

import dev.bloomstarter.internal.jpa.DeclaredKeys;
import jakarta.persistence.EntityManagerFactory;

import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ApplicationContext;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypesScanner;

/** Finds the application's entities without starting Hibernate. */
final class EntityClasses {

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
		if (!listed.isEmpty() || !AutoConfigurationPackages.has(context)) {
			return listed;
		}
		return List.of(new PersistenceManagedTypesScanner(context)
			.scan(AutoConfigurationPackages.get(context).toArray(String[]::new)));
	}

}
