package dev.bloomstarter.autoconfigure;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.event.ApplicationFailedEvent;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.ContextRefreshedEvent;

import dev.bloomstarter.internal.runtime.ManagedFilters;

/**
 * Ties the filters to their context. They start once it has refreshed, are saved after
 * the web server, listeners and executors have stopped, and are saved again, if they
 * changed, after the other beans have been destroyed.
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
			destroyOtherBeansFirst(context.getBeanFactory());
		}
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
	}

	@Override
	public void stop() {
		running = false;
		filters.stop();
	}

	@Override
	public boolean isRunning() {
		return running;
	}

	// A writer need not have injected a filter: it may be a task in an executor, or call
	// an
	// annotated method. Left out are what the registry itself needs, and clients and
	// pools,
	// through which the last save may go.
	private static void destroyOtherBeansFirst(ConfigurableListableBeanFactory beans) {
		Set<String> needed = new HashSet<>();
		collectDependencies(beans, BloomAutoConfiguration.REGISTRY, needed);
		String[] names = beans.getSingletonNames();
		for (int i = names.length - 1; i >= 0; i--) {
			Object bean = beans.getSingleton(names[i]);
			if (!needed.contains(names[i]) && (bean instanceof Executor || !(bean instanceof AutoCloseable))) {
				beans.registerDependentBean(BloomAutoConfiguration.REGISTRY, names[i]);
			}
		}
	}

	private static void collectDependencies(ConfigurableListableBeanFactory beans, String name, Set<String> found) {
		if (found.add(name)) {
			for (String dependency : beans.getDependenciesForBean(name)) {
				collectDependencies(beans, dependency, found);
			}
		}
	}

}
