package dev.bloomstarter.internal.advice;

import java.lang.reflect.Method;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.config.TaskManagementConfigUtils;

/**
 * Where {@code @Async} changes threads. By default that is outside all other advice,
 * which then runs on the executor and sees the real outcome.
 */
final class AsyncMethods {

	private AsyncMethods() {
	}

	/** Returns whether advice may see the method return before it has run. */
	static boolean handsOffInsideAdvice(Method method, Class<?> beanClass, BeanFactory beans) {
		if (!AnnotatedElementUtils.hasAnnotation(method, Async.class)
				&& !AnnotatedElementUtils.hasAnnotation(beanClass, Async.class)) {
			return false;
		}
		// The creator of our proxies has that order, and the first of two is the inner.
		// By type, since Spring 6 has another name for the bean.
		return beans.containsBean(TaskManagementConfigUtils.ASYNC_EXECUTION_ASPECT_BEAN_NAME)
				|| beans.getBeanProvider(AsyncAnnotationBeanPostProcessor.class)
					.stream()
					.anyMatch((processor) -> processor.getOrder() == Ordered.HIGHEST_PRECEDENCE);
	}

}
