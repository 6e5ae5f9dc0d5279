package dev.bloomstarter.autoconfigure;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Has the registry destroyed after every bean that may write to a filter, and before
 * every client through which its last save may go. Neither need be tied to it by
 * injection: a writer may be a task in an executor, and a client may sit behind a
 * resource loader.
 */
final class DestructionOrder {

	private DestructionOrder() {
	}

	static void arrange(ConfigurableListableBeanFactory beans, String registry) {
		Set<String> users = new HashSet<>();
		collect(registry, beans::getDependentBeans, users);
		Set<String> outliving = new HashSet<>();
		collect(registry, beans::getDependenciesForBean, outliving);
		String[] names = beans.getSingletonNames();
		for (String name : names) {
			Object bean = beans.getSingleton(name);
			if (bean instanceof AutoCloseable && !(bean instanceof Executor) && !users.contains(name)) {
				collect(name, beans::getDependenciesForBean, outliving);
				beans.registerDependentBean(name, registry);
			}
		}
		// Dependents are destroyed in the order of their registration, so this keeps
		// Spring's.
		for (int i = names.length - 1; i >= 0; i--) {
			if (!outliving.contains(names[i])) {
				beans.registerDependentBean(registry, names[i]);
			}
		}
	}

	private static void collect(String name, Function<String, String[]> neighbours, Set<String> found) {
		if (found.add(name)) {
			for (String neighbour : neighbours.apply(name)) {
				collect(neighbour, neighbours, found);
			}
		}
	}

}
