package dev.bloomstarter.events;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import org.aopalliance.intercept.MethodInterceptor;

import org.springframework.aop.Advisor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.context.PropertyPlaceholderAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DefaultAfterRollbackProcessor;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.util.Assert;
import org.springframework.util.backoff.FixedBackOff;

/**
 * The application of {@link EventFaultRunTests}. Its batches fail, are handed back, and
 * are aborted after they have returned.
 */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration({ AopAutoConfiguration.class, PropertyPlaceholderAutoConfiguration.class,
		BloomAutoConfiguration.class, BloomAnnotationAutoConfiguration.class, KafkaAutoConfiguration.class })
class EventConsumer {

	/** Faults begin after this many events, when a filter that is too small is full. */
	static final int CALM_EVENTS = 3000;

	private static final ThreadLocal<String> AT_ARRIVAL = new ThreadLocal<>();

	public static void main(String[] args) {
		new SpringApplicationBuilder(EventConsumer.class).web(WebApplicationType.NONE).run(args);
	}

	private static boolean strikes(List<?> ids, String fault) {
		boolean strikes = Integer.parseInt((String) ids.get(0)) > CALM_EVENTS
				&& ThreadLocalRandom.current().nextInt(20) == 0;
		if (strikes) {
			System.out.println("fault: " + fault);
		}
		return strikes;
	}

	private static void work(List<String> ids, Acknowledgment acknowledgment, Consumer<List<String>> work) {
		int done = strikes(ids, "nack") ? ids.size() / 2 : ids.size();
		work.accept(ids.subList(0, done));
		if (done < ids.size()) {
			acknowledgment.nack(done, Duration.ofMillis(1));
		}
		else {
			acknowledgment.acknowledge();
		}
	}

	@Bean
	DefaultAfterRollbackProcessor<Object, Object> retryAtOnce() {
		return new DefaultAfterRollbackProcessor<>(new FixedBackOff(1, FixedBackOff.UNLIMITED_ATTEMPTS));
	}

	@Bean
	Advisor around(ObjectProvider<Runs> runs) {
		DefaultPointcutAdvisor advisor = new DefaultPointcutAdvisor(
				AnnotationMatchingPointcut.forMethodAnnotation(KafkaListener.class), (MethodInterceptor) (call) -> {
					runs.ifAvailable((table) -> AT_ARRIVAL
						.set(table.jdbc.queryForObject("select pg_current_snapshot()::text", String.class)));
					Object result = call.proceed();
					Assert.state(!strikes((List<?>) call.getArguments()[0], "abort"), "Aborted");
					return result;
				});
		advisor.setOrder(Ordered.HIGHEST_PRECEDENCE + 1);
		return advisor;
	}

	@Bean
	@ConditionalOnProperty("database")
	LettuceConnectionFactory redis(@Value("${redis}") int port) {
		return new LettuceConnectionFactory("127.0.0.1", port);
	}

	@Bean
	@ConditionalOnProperty("database")
	Runs runs(@Value("${database}") String url) {
		return new Runs(new JdbcTemplate(new SingleConnectionDataSource(url, true)));
	}

	@Bean
	@ConditionalOnProperty("database")
	Confirming confirming(Runs runs) {
		return new Confirming(runs);
	}

	@Bean
	@ConditionalOnProperty("spring.kafka.template.default-topic")
	Forwarding forwarding(KafkaTemplate<Object, Object> kafka) {
		return new Forwarding(kafka);
	}

	public record Runs(JdbcTemplate jdbc) {

		public boolean has(String id) {
			return jdbc.queryForObject("select exists (select from runs where id = ?)", Boolean.class, id);
		}

	}

	static class Confirming {

		private final Runs runs;

		Confirming(Runs runs) {
			this.runs = runs;
		}

		@KafkaListener(topics = "${topic}")
		@BloomOnce(filter = "events", key = "#ids", confirm = "@runs.has(#ids)")
		void on(List<String> ids, Acknowledgment acknowledgment) {
			Assert.state(!strikes(ids, "failure"), "Failed");
			work(ids, acknowledgment,
					(done) -> runs.jdbc.update(
							"insert into runs select unnest(?), pg_current_xact_id(), ?::pg_snapshot",
							done.toArray(String[]::new), AT_ARRIVAL.get()));
		}

	}

	static class Forwarding {

		private final KafkaTemplate<Object, Object> kafka;

		Forwarding(KafkaTemplate<Object, Object> kafka) {
			this.kafka = kafka;
		}

		@KafkaListener(topics = "${topic}")
		@BloomOnce(filter = "events", key = "#ids")
		void on(List<String> ids, Acknowledgment acknowledgment) {
			work(ids, acknowledgment, (done) -> {
				done.forEach((id) -> {
					var unused = kafka.sendDefault(id);
				});
				Assert.state(!strikes(ids, "failure"), "Failed");
			});
		}

	}

}
