package dev.bloomstarter.autoconfigure;

import dev.bloomstarter.internal.bean.ManagedFilters;

import org.springframework.beans.factory.DisposableBean;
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
 * changed, after the other beans have been destroyed.
 */
final class FiltersLifecycle implements SmartLifecycle, DisposableBean, ApplicationListener<ApplicationEvent> {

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
			DestructionOrder.arrange(context.getBeanFactory(), BloomAutoConfiguration.REGISTRY,
					BloomAutoConfiguration.LIFECYCLE);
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
		filters.stop(context.isClosed());
	}

	@Override
	public void destroy() {
		filters.flush();
	}

	@Override
	public boolean isRunning() {
		return running;
	}

}
