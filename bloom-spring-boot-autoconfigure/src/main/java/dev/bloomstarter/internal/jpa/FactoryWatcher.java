package dev.bloomstarter.internal.jpa;

import java.util.concurrent.Callable;
import java.util.concurrent.Future;

import jakarta.persistence.EntityManagerFactory;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;

/**
 * Gives the feed each factory before any bean can write through it. An integrator would
 * take a setting of Hibernate's that the application may need for its own.
 */
public record FactoryWatcher(EntityFeed feed) implements BeanPostProcessor {

	@Override
	public Object postProcessBeforeInitialization(Object bean, String name) {
		if (bean instanceof AbstractEntityManagerFactoryBean factory && factory.getBootstrapExecutor() != null) {
			factory.setBootstrapExecutor(new Bootstrap(factory.getBootstrapExecutor(), feed));
		}
		return bean;
	}

	@Override
	public Object postProcessAfterInitialization(Object bean, String name) {
		if (bean instanceof AbstractEntityManagerFactoryBean factory && factory.getBootstrapExecutor() == null) {
			feed.attach(factory.getNativeEntityManagerFactory());
		}
		else if (bean instanceof EntityManagerFactory factory && !(bean instanceof EntityManagerFactoryInfo)) {
			feed.attach(factory);
		}
		return bean;
	}

	/** Attaches a factory that starts in the background, without waiting for it. */
	private record Bootstrap(AsyncTaskExecutor executor, EntityFeed feed) implements AsyncTaskExecutor {

		@Override
		public void execute(Runnable task) {
			executor.execute(task);
		}

		@Override
		public <T> Future<T> submit(Callable<T> task) {
			return executor.submit(() -> {
				T result = task.call();
				if (result instanceof EntityManagerFactory factory) {
					feed.attach(factory);
				}
				return result;
			});
		}

	}

}
