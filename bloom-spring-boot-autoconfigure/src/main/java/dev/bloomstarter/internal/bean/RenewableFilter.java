package dev.bloomstarter.internal.bean;

import java.lang.reflect.Proxy;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterAudit;

import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;

/**
 * What a name under {@code bloom.filters} stands for. In a test, its bean and its audit
 * stay the same objects while the filter behind them is replaced.
 */
final class RenewableFilter {

	final BloomFilter bean;

	final BloomFilterAudit audit;

	private final Supplier<ManagedFilter> opener;

	private volatile ManagedFilter current;

	RenewableFilter(Supplier<ManagedFilter> opener, boolean inTest) {
		this.opener = opener;
		current = opener.get();
		bean = inTest ? (BloomFilter) standIn(() -> current.bean) : current.bean;
		audit = inTest ? (BloomFilterAudit) standIn(() -> current.audit) : current.audit;
	}

	ManagedFilter current() {
		return current;
	}

	/** Puts a filter that is as new in the place of one that stores nothing. */
	void renew() {
		ManagedFilter old = current;
		current = opener.get();
		if (old.parts.rules().isKeptApart()) {
			current.parts.rules().keepApart();
		}
		old.stop();
		old.finishStop(false);
		old.close(false);
		current.awaitOpen();
		current.start();
	}

	private static Object standIn(Supplier<Object> target) {
		Class<?> type = target.get().getClass();
		Class<?>[] interfaces = ClassUtils.getAllInterfacesForClass(type);
		return Proxy.newProxyInstance(type.getClassLoader(), interfaces,
				(proxy, method, arguments) -> switch (method.getName()) {
					case "equals" -> proxy == arguments[0];
					case "hashCode" -> System.identityHashCode(proxy);
					default -> AopUtils.invokeJoinpointUsingReflection(target.get(), method, arguments);
				});
	}

}
