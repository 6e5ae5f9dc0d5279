package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.TemplateBloomFilterSource;
import dev.bloomstarter.internal.source.BeanSource;
import dev.bloomstarter.internal.source.KeySource;

import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.Conventions;

import static dev.bloomstarter.autoconfigure.Settings.SOURCE_BEAN;

/** The bean that {@code source.bean} names, or that is named after the filter. */
final class BeanSourceKind implements SourceKind {

	private final ListableBeanFactory beans;

	private final Clock clock;

	private final List<String> sourceBeans;

	private final Set<String> used = ConcurrentHashMap.newKeySet();

	BeanSourceKind(ListableBeanFactory beans, Clock clock) {
		this.beans = beans;
		this.clock = clock;
		this.sourceBeans = Stream.of(BloomFilterSource.class, TemplateBloomFilterSource.class)
			.flatMap((type) -> Stream.of(beans.getBeanNamesForType(type, true, false)))
			.filter((name) -> !ScopedProxyUtils.isScopedTarget(name))
			.toList();
	}

	@Override
	public boolean isNamed(MergedProperties filter, Origin origin) {
		return (origin == Origin.BEAN_NAME) ? sourceBeans.contains(conventionalName(filter))
				: origin.gives(filter, SOURCE_BEAN);
	}

	@Override
	public KeySource create(MergedProperties filter) {
		String name = Objects.requireNonNullElse(filter.find(SOURCE_BEAN), conventionalName(filter));
		if (!sourceBeans.contains(name)) {
			throw new InvalidSettingException(SOURCE_BEAN.name(), "is " + name + ", which is no BloomFilterSource bean",
					"Declare that bean, or name one of " + sourceBeans + ".");
		}
		used.add(name);
		return new BeanSource(name, () -> beans.getBean(name), clock, filter.get(Settings.OVERLAP));
	}

	// The filter that such a bean was meant for would be empty, and ready.
	@Override
	public void checkAllAreUsed() {
		for (String bean : sourceBeans) {
			if (!used.contains(bean)) {
				throw new InvalidSettingException("bloom.filters.<name>.source.bean",
						"names the BloomFilterSource bean '" + bean + "' for no filter",
						"Set it for the filter that the bean feeds, or name the bean after that filter, as in emailsSource.");
			}
		}
	}

	private static String conventionalName(MergedProperties filter) {
		return Conventions.attributeNameToPropertyName(filter.name()) + "Source";
	}

}
