package dev.bloomstarter.autoconfigure;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.redis.RedisLink;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.RedisSettings;
import dev.bloomstarter.internal.shard.RedisFilterFactory;
import dev.bloomstarter.internal.stream.JournalServer;
import dev.bloomstarter.internal.stream.SharedJournal;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.BeanNotOfRequiredTypeException;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Opens filters in Redis, or says what the application lacks for that. */
final class RedisOpener {

	private static final String ADD_STARTER = "Add the dependency org.springframework.boot:spring-boot-starter-data-redis and set spring.data.redis.*, or ";

	private final ConfigurableListableBeanFactory beans;

	private final RedisSettings settings;

	private final @Nullable String factoryName;

	private final SharedThreads threads;

	private @Nullable Connected connected;

	RedisOpener(ConfigurableApplicationContext context, RedisProperties properties, SharedThreads threads) {
		this.threads = threads;
		beans = context.getBeanFactory();

		settings = properties.resolve();
		factoryName = properties.connectionFactory();
	}

	FilterParts open(FilterSettings filter) {
		String setting = filter.hasJournalInRedis() ? "journal.store" : "backend";
		String cure = ADD_STARTER
				+ (filter.hasJournalInRedis() ? "set journal.store to none." : "set backend to memory.");
		if (!ClassUtils.isPresent("org.springframework.data.redis.connection.RedisConnectionFactory",
				beans.getBeanClassLoader())) {
			throw new InvalidSettingException(setting, "is redis, but Spring Data Redis is not on the class path",
					cure);
		}
		connected = (connected != null) ? connected : new Connected(setting, cure);
		return filter.hasJournalInRedis() ? SharedJournal.open(filter, connected.journals, threads)
				: connected.filters.open(filter);
	}

	/** Loaded only where Spring Data Redis is. */
	private final class Connected {

		private final RedisFilterFactory filters;

		private final JournalServer journals;

		Connected(String setting, String cure) {
			RedisConnectionFactory factory = factory(setting, cure);
			// So that the factory is destroyed after the filters.
			for (String name : BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, RedisConnectionFactory.class,
					false, false)) {
				beans.registerDependentBean(name, BloomAutoConfiguration.REGISTRY);
			}
			RedisLink link = new RedisLink(factory, settings);
			filters = new RedisFilterFactory(settings, link, threads);
			journals = new JournalServer(settings, link, factory);
		}

		private RedisConnectionFactory factory(String setting, String cure) {
			boolean named = StringUtils.hasText(factoryName);
			try {
				return (named && factoryName != null) ? beans.getBean(factoryName, RedisConnectionFactory.class)
						: beans.getBean(RedisConnectionFactory.class);
			}
			catch (NoUniqueBeanDefinitionException ex) {
				throw new InvalidSettingException(setting,
						"is redis, but there are several RedisConnectionFactory beans: " + ex.getBeanNamesFound(),
						"Name one in bloom.redis.connection-factory.");
			}
			catch (NoSuchBeanDefinitionException | BeanNotOfRequiredTypeException ex) {
				throw new InvalidSettingException(setting,
						"is redis, but there is no RedisConnectionFactory bean"
								+ (named ? " named '" + factoryName + "'" : ""),
						named ? "Correct bloom.redis.connection-factory." : cure);
			}
		}

	}

}
