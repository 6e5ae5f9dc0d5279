package dev.bloomstarter.internal.advice;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;

import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.core.KotlinDetector;
import org.springframework.core.Ordered;

/** Runs the advice on one side of a method's transaction: outside it, or inside. */
final class MethodAdvisor extends StaticMethodMatcherPointcut implements PointcutAdvisor, Ordered {

	private static final String INSIDE_REACHED = MethodAdvisor.class.getName() + ".insideReached";

	private final AnnotatedMethods methods;

	private final boolean outside;

	private final IntSupplier order;

	private final MethodInterceptor interceptor = this::invoke;

	// The latest call for each hash of a method's name, which spares a lookup in a map.
	private final @Nullable Resolved[] recent = new Resolved[64];

	MethodAdvisor(AnnotatedMethods methods, boolean outside, IntSupplier order) {
		this.methods = methods;
		this.outside = outside;
		this.order = order;
		setClassFilter(methods::inspect);
	}

	@Override
	public boolean matches(Method method, Class<?> targetClass) {
		return methods.advice(method, targetClass)
			.stream()
			.anyMatch((each) -> each.runsOutsideTransaction() == outside || (outside && canBeResubscribed(each)));
	}

	private static boolean canBeResubscribed(Advice advice) {
		return advice.declaration.kind().isPublisher()
				&& !KotlinDetector.isSuspendingFunction(advice.declaration.method());
	}

	// Not the ultimate target's class: a repository's annotations are on its proxy's
	// interface.
	private @Nullable Object invoke(MethodInvocation call) throws Throwable {
		Class<?> targetClass = Objects.requireNonNull(call.getThis()).getClass();
		List<Advice> advice = advice(call.getMethod(), targetClass);
		Advice outermost = advice.isEmpty() ? null : advice.get(0);
		if (outermost != null && !outermost.runsOutsideTransaction() && canBeResubscribed(outermost)) {
			ProxyMethodInvocation invocation = (ProxyMethodInvocation) call;
			if (outside) {
				return proceedForEachSubscription(invocation, advice);
			}
			invocation.setUserAttribute(INSIDE_REACHED, true);
		}
		return proceed(call, advice, 0);
	}

	// A reactive transaction proceeds with one invocation at each subscription, so a
	// retry would pass over the advice inside it. A guard or @BloomOnce prevents that by
	// itself.
	private @Nullable Object proceedForEachSubscription(ProxyMethodInvocation call, List<Advice> advice)
			throws Throwable {
		Object first = proceed(call, advice, 0);
		return (call.getUserAttribute(INSIDE_REACHED) != null) ? first
				: PublisherDriver.anewAfterFirst(advice.get(0).declaration, first, () -> proceed(call, advice, 0));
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
			if (each.runsOutsideTransaction() == outside) {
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
