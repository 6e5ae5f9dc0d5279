package dev.bloomstarter.autoconfigure;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomGuardBypass;
import dev.bloomstarter.internal.jpa.EntityFeed;
import dev.bloomstarter.internal.jpa.FactoryWatcher;
import dev.bloomstarter.internal.jpa.UnflushedChanges;

import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;

/** Makes {@code @BloomKey} work. */
@AutoConfiguration(after = BloomAutoConfiguration.class)
@ConditionalOnClass(name = { BloomJpaAutoConfiguration.HIBERNATE, BloomJpaAutoConfiguration.SPRING_ORM })
@ConditionalOnBean(BloomFilterRegistry.class)
public final class BloomJpaAutoConfiguration {

	static final String FEED = "bloomEntityFeed";

	static final String HIBERNATE = "org.hibernate.SessionFactory";

	static final String SPRING_ORM = "org.springframework.orm.jpa.EntityManagerHolder";

	BloomJpaAutoConfiguration() {
	}

	@Bean(FEED)
	@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
	static EntityFeed bloomEntityFeed(ConfigurableApplicationContext context) {
		return new EntityFeed(FEED, context.getBeanFactory(), () -> EntityClasses.keys(context));
	}

	@Bean
	static FactoryWatcher bloomFactoryWatcher(EntityFeed feed) {
		return new FactoryWatcher(feed);
	}

	@Bean
	BloomGuardBypass bloomUnflushedChanges(EntityFeed feed) {
		return new UnflushedChanges(feed);
	}

}
