package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.bean.ManagedFilters;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.engine.LocalFilterFactory;
import dev.bloomstarter.internal.jpa.EntityFeed;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.GuardSettings;
import dev.bloomstarter.internal.settings.TemplateSettings;
import dev.bloomstarter.internal.settings.TestSettings;
import dev.bloomstarter.internal.support.EventFilters;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.store.SnapshotStore;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.io.ApplicationResourceLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ResourceLoader;

/** Resolves every filter's settings, and only then opens the filters. */
final class RegistryFactory {

	private static final Log logger = LogFactory.getLog(RegistryFactory.class);

	private final ConfigurableApplicationContext context;

	private final Set<String> declared;

	private final BloomProperties properties;

	private final @Nullable TestSettings test;

	private final List<TemplateSettings> templates = new ArrayList<>();

	RegistryFactory(ConfigurableApplicationContext context) {
		this.test = context.getBeanProvider(TestSettings.class).getIfAvailable();
		this.context = context;
		this.declared = declared(context);
		this.properties = PropertiesReader.read(context.getEnvironment(), declared);
	}

	// A slice has the beans and no Hibernate, and entities that are listed by hand have
	// no beans.
	private static Set<String> declared(ConfigurableApplicationContext context) {
		Set<String> names = new TreeSet<>();
		Stream.of(context.getBeanDefinitionNames())
			.filter((name) -> FilterBeanRegistrar.registered(context.getBeanFactory(), name))
			.forEach(names::add);
		PropertiesReader.read(context.getEnvironment()).filters().keySet().forEach(names::remove);
		if (context.containsBeanDefinition(BloomJpaAutoConfiguration.FEED)) {
			names.addAll(context.getBean(BloomJpaAutoConfiguration.FEED, EntityFeed.class).declared().filters());
		}
		return names;
	}

	static Clock clock(BeanFactory beans) {
		return beans.getBeanProvider(Clock.class).getIfUnique(() -> Clock.system(ZoneId.systemDefault()));
	}

	ManagedFilters create(@Nullable SnapshotStore customStore) {
		UnmanagedKeys.refuse(context);
		SharedThreads threads = new SharedThreads();
		try {
			return new ManagedFilters(
					openers(customStore, threads), templates, test != null, (test != null) ? 0 : Objects
						.requireNonNullElse(properties.defaults().audit().rate(), GuardSettings.USUAL_AUDIT_RATE),
					threads);
		}
		catch (RuntimeException ex) {
			threads.close();
			throw ex;
		}
	}

	private Map<String, Supplier<FilterParts>> openers(@Nullable SnapshotStore customStore, SharedThreads threads) {
		Clock clock = clock(context);
		ResourceLoader resources = ApplicationResourceLoader.get(context, true);
		SnapshotStore store = (customStore != null) ? customStore : SnapshotStore.standard(resources);
		Sources sources = new Sources(context, resources, clock);
		TestProperties forTest = (test != null) ? new TestProperties(test, context.getEnvironment(), sources, clock,
				FilterBeanRegistrar.declared(context.getBeanFactory(), context)) : null;
		SettingsResolver resolver = new SettingsResolver(sources, store, properties.metrics().countCalls(), clock,
				context.getBeanProvider(EventFilters.class).getIfAvailable(() -> Set::of).names());
		RedisOpener redis = new RedisOpener(context, properties.redis(), threads);
		Map<String, Supplier<FilterParts>> openers = new LinkedHashMap<>();
		for (MergedProperties given : properties.configured()) {
			String name = given.name();
			if (!given.isTemplate() && namingProperties(name, () -> isReplaced(name))) {
				continue;
			}
			MergedProperties filter = namingProperties(name, () -> {
				MergedProperties chosen = sources.choose(given);
				Refusal.check(Refusals.OF_TEMPLATES, chosen);
				return (forTest != null) ? forTest.rewrite(chosen) : chosen;
			});
			if (filter.isTemplate()) {
				templates.add(namingProperties(name, () -> resolver.resolveTemplate(filter)));
			}
			else {
				FilterSettings settings = namingProperties(name, () -> resolver.resolve(filter));
				boolean shared = settings.hasJournalInRedis() || filter.hasRedisBackend();
				openers.put(name, () -> namingProperties(name,
						() -> shared ? redis.open(settings) : new LocalFilterFactory(settings, threads).open()));
			}
		}
		if (!openers.isEmpty() || !templates.isEmpty()) {
			sources.checkAllAreUsed();
		}
		return openers;
	}

	private boolean isReplaced(String name) {
		ConfigurableListableBeanFactory beans = context.getBeanFactory();
		if (!beans.containsLocalBean(name) || FilterBeanRegistrar.registered(beans, name)) {
			return false;
		}
		FilterBeanRegistrar.refuseOtherBean(beans, name, "");
		logger.info("bloom.filters." + name + " is ignored: the application has a BloomFilter bean of that name");
		return true;
	}

	/** Runs a step, and gives a setting that it refuses the name of its property. */
	private <T> T namingProperties(String filter, Supplier<T> step) {
		try {
			return step.get();
		}
		catch (InvalidSettingException ex) {
			String setting = DataObjectPropertyName.toDashedForm(ex.setting()).replace("memory-bytes", "memory");
			String own = "bloom.filters." + filter + (setting.isEmpty() ? "" : "." + setting);
			String inherited = "bloom.defaults." + setting;
			boolean isInherited = !setting.isEmpty() && !isGiven(own) && isGiven(inherited);
			throw new InvalidSettingException(isInherited ? inherited : own,
					ex.problem() + (isInherited ? " (for filter '" + filter + "')" : ""), ex.cure());
		}
	}

	private boolean isGiven(String property) {
		ConfigurationPropertyName name = ConfigurationPropertyName.adapt(property, '.');
		return StreamSupport.stream(ConfigurationPropertySources.get(context.getEnvironment()).spliterator(), false)
			.anyMatch((source) -> source.getConfigurationProperty(name) != null);
	}

}
