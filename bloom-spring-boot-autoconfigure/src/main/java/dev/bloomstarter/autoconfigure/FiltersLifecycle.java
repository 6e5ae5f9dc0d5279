package dev.bloomstarter.autoconfigure;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.bean.ManagedFilters;
import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.event.ApplicationFailedEvent;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.ContextRefreshedEvent;

/**
 * Ties the filters to their context. They start once it has refreshed, are saved after
 * the web server, listeners and executors have stopped, and are saved again, if they
 * changed, after the beans that use them have been destroyed.
 */
final class FiltersLifecycle implements SmartLifecycle, ApplicationListener<ApplicationEvent> {

	private final ConfigurableApplicationContext context;

	private final ManagedFilters filters;

	private volatile boolean refreshed;

	private volatile boolean running;

	FiltersLifecycle(ConfigurableApplicationContext context, ManagedFilters filters) {
		this.context = context;
		this.filters = filters;
	}

	// Events of child contexts, such as a management context's, arrive here too.
	@Override
	public void onApplicationEvent(ApplicationEvent event) {
		if (event instanceof ContextRefreshedEvent && context.equals(event.getSource())) {
			refreshed = true;
			filters.start();
		}
		else if (event instanceof ApplicationFailedEvent failed && context.equals(failed.getApplicationContext())) {
			filters.startUpFailed();
		}
		else if (event instanceof ContextClosedEvent && context.equals(event.getSource())) {
			declareDependencies(context.getBeanFactory());
		}
	}

	// Spring destroys a bean that injects a filter before the registry. Any other bean
	// may
	// write too, unless it looks like a client that a snapshot store may be using.
	private static void declareDependencies(ConfigurableListableBeanFactory beans) {
		String registry = BloomAutoConfiguration.REGISTRY;
		Set<String> users = new HashSet<>();
		Set<String> needed = new HashSet<>();
		for (String name : beans.getSingletonNames()) {
			Object bean = beans.getSingleton(name);
			if (name.equals(registry) || name.equals(BloomJpaAutoConfiguration.FEED) || bean instanceof Executor
					|| hasBloomAdvice(bean)) {
				collect(name, beans::getDependentBeans, users);
			}
		}
		Stream.of(beans.getSingletonNames())
			.filter((name) -> beans.getSingleton(name) instanceof AutoCloseable && !users.contains(name))
			.forEach((client) -> beans.registerDependentBean(client, registry));
		collect(registry, beans::getDependenciesForBean, needed);
		// Dependents are destroyed in the order of their registration, so this keeps
		// Spring's.
		String[] names = beans.getSingletonNames();
		for (int i = names.length - 1; i >= 0; i--) {
			if (!needed.contains(names[i])) {
				beans.registerDependentBean(registry, names[i]);
			}
		}
	}

	private static void collect(String name, Function<String, String[]> neighbours, Set<String> found) {
		if (found.add(name)) {
			Stream.of(neighbours.apply(name)).forEach((neighbour) -> collect(neighbour, neighbours, found));
		}
	}

	private static boolean hasBloomAdvice(@Nullable Object bean) {
		return bean instanceof Advised proxy && Stream.of(proxy.getAdvisors())
			.anyMatch((advisor) -> advisor.getClass().getName().startsWith(BloomFilter.class.getPackageName() + "."));
	}

	@Override
	public int getPhase() {
		return Integer.MAX_VALUE / 4;
	}

	@Override
	public void start() {
		running = true;
		if (refreshed) {
			filters.start();
		}
		else {
			filters.loadLists();
		}
	}

	@Override
	public void stop() {
		running = false;
		filters.stop(context.isClosed());
	}

	@Override
	public boolean isRunning() {
		return running;
	}

}
