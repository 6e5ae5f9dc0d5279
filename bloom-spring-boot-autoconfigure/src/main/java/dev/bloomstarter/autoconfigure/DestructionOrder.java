package dev.bloomstarter.autoconfigure;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;

import dev.bloomstarter.annotation.BloomAdd;
import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Has the registry destroyed last, since any bean may write to a filter as it closes. A
 * save may also go through a client, which would be closed by then. So one more is made,
 * by the lifecycle bean, after all beans but those that look like clients. Neither kind
 * need be tied to the registry by injection: a writer may be a task in an executor, and a
 * client may sit behind a resource loader.
 */
final class DestructionOrder {

	private DestructionOrder() {
	}

	static void arrange(ConfigurableListableBeanFactory beans, String registry, String lifecycle) {
		String[] names = beans.getSingletonNames();
		Set<String> writers = new HashSet<>();
		collect(registry, beans::getDependentBeans, writers);
		collect(BloomJpaAutoConfiguration.FEED, beans::getDependentBeans, writers);
		Stream.of(names)
			.filter((name) -> hasBloomAdvice(beans.getSingleton(name)))
			.forEach((name) -> collect(name, beans::getDependentBeans, writers));
		for (String name : names) {
			Object bean = beans.getSingleton(name);
			if (bean instanceof AutoCloseable && !(bean instanceof Executor) && !writers.contains(name)) {
				beans.registerDependentBean(name, lifecycle);
			}
		}
		destroyAfterAllThatItDoesNotNeed(lifecycle, names, beans);
		destroyAfterAllThatItDoesNotNeed(registry, names, beans);
	}

	private static boolean hasBloomAdvice(@Nullable Object bean) {
		return bean instanceof Advised proxy && Stream.of(proxy.getAdvisors())
			.anyMatch((advisor) -> advisor.getClass().getPackageName().equals(BloomAdd.class.getPackageName()));
	}

	private static void destroyAfterAllThatItDoesNotNeed(String bean, String[] names,
			ConfigurableListableBeanFactory beans) {
		Set<String> needed = new HashSet<>();
		collect(bean, beans::getDependenciesForBean, needed);
		// Dependents are destroyed in the order of their registration, so this keeps
		// Spring's.
		for (int i = names.length - 1; i >= 0; i--) {
			if (!needed.contains(names[i])) {
				beans.registerDependentBean(bean, names[i]);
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
