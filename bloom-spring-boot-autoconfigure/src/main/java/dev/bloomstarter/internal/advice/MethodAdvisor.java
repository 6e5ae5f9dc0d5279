package dev.bloomstarter.internal.advice;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.core.Ordered;

/** Runs some kinds of advice around the methods that have them. */
final class MethodAdvisor extends StaticMethodMatcherPointcut implements PointcutAdvisor, Ordered {

	private final AnnotatedMethods methods;

	private final Predicate<Advice> kinds;

	private final IntSupplier order;

	private final MethodInterceptor interceptor = this::invoke;

	// The latest call for each hash of a method's name, which spares a lookup in a map.
	private final @Nullable Resolved[] recent = new Resolved[64];

	MethodAdvisor(AnnotatedMethods methods, Predicate<Advice> kinds, IntSupplier order) {
		this.methods = methods;
		this.kinds = kinds;
		this.order = order;
		setClassFilter(methods::inspect);
	}

	@Override
	public boolean matches(Method method, Class<?> targetClass) {
		return methods.advice(method, targetClass).stream().anyMatch(kinds);
	}

	// Not the ultimate target's class: a repository's annotations are on its proxy's
	// interface.
	private @Nullable Object invoke(MethodInvocation call) throws Throwable {
		Class<?> targetClass = Objects.requireNonNull(call.getThis()).getClass();
		return proceed(call, advice(call.getMethod(), targetClass), 0);
	}

	@SuppressWarnings("ReferenceEquality")
	private List<Advice> advice(Method method, Class<?> targetClass) {
		int slot = method.getName().hashCode() & (recent.length - 1);
		Resolved known = recent[slot];
		if (known == null || known.method() != method || known.targetClass() != targetClass) {
			known = new Resolved(method, targetClass, methods.advice(method, targetClass));
			recent[slot] = known;
		}
		return known.advice();
	}

	private @Nullable Object proceed(MethodInvocation call, List<Advice> advice, int next) throws Throwable {
		for (int i = next; i < advice.size(); i++) {
			Advice each = advice.get(i);
			if (kinds.test(each)) {
				int following = i + 1;
				return each.apply(call.getArguments(), () -> proceed(call, advice, following));
			}
		}
		if (advice.isEmpty() || advice.get(0).declaration.kind() == ResultKind.IMMEDIATE) {
			return call.proceed();
		}
		// An invocation proceeds only once, and aspects look for it on their own thread.
		return ExposeInvocationInterceptor.INSTANCE.invoke(((ProxyMethodInvocation) call).invocableClone());
	}

	@Override
	public Pointcut getPointcut() {
		return this;
	}

	@Override
	public MethodInterceptor getAdvice() {
		return interceptor;
	}

	@Override
	public int getOrder() {
		return order.getAsInt();
	}

	private record Resolved(Method method, Class<?> targetClass, List<Advice> advice) {
	}

}
