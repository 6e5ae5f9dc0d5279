package dev.bloomstarter.events;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.scenario.FilterContexts;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jms.annotation.EnableJms;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.jms.connection.JmsTransactionManager;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.messaging.handler.annotation.SendTo;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static org.assertj.core.api.Assertions.assertThat;

/** {@link BloomOnce} on listeners of a real JMS broker in this JVM. */
class JmsListenerTests {

	private BrokerService broker;

	private ActiveMQConnectionFactory connections;

	@BeforeEach
	void startBroker() throws Exception {
		broker = new BrokerService();
		broker.setBrokerName("b" + UUID.randomUUID());
		broker.setPersistent(false);
		broker.setUseJmx(false);
		broker.start();
		connections = new ActiveMQConnectionFactory("vm://" + broker.getBrokerName()
				+ "?create=false&jms.redeliveryPolicy.initialRedeliveryDelay=1&jms.redeliveryPolicy.redeliveryDelay=1");
	}

	@AfterEach
	void stopBroker() throws Exception {
		broker.stop();
	}

	@Test
	void withItsTransactionManagerAReplyThatFailedIsSentAgain() {
		application(Replying.class, true)
			.run((context) -> assertThat(outputOf("a", "b", "a", "b", "c")).containsExactly("a", "b", "c"));
	}

	@Test
	void aSendInATransactedSessionThatNobodyReportsOnRecordsNothing() {
		application(Sending.class, false).run((context) -> {
			assertThat(outputOf("quiet", "a", "a", "c")).containsExactly("a", "a", "c");
			assertThat(FilterContexts.filter(context).mightContainEach(List.of("quiet", "a"))).containsExactly(true,
					false);
			assertThat(FilterContexts.status(context).problems()).singleElement()
				.asString()
				.contains("Sending.on", "transaction manager");
		});
	}

	@ParameterizedTest
	@ValueSource(classes = { Replying.class, WithSession.class })
	void refusesWhatItCannotSee(Class<?> listener) {
		assertThat(FilterContexts.failure(application(listener, false), InvalidSettingException.class))
			.hasMessageContaining("in another bean");
	}

	/** Returns what comes out, up to the last value. */
	private List<Object> outputOf(String... values) {
		JmsTemplate jms = new JmsTemplate(connections);
		jms.setReceiveTimeout(30_000);
		Stream.of(values).forEach((value) -> jms.convertAndSend("in", value));
		List<Object> output = new ArrayList<>();
		while (!output.contains(values[values.length - 1])) {
			output.add(Objects.requireNonNull(jms.receiveAndConvert("out")));
		}
		return output;
	}

	// Transacted, as Spring Boot sets it up.
	private ApplicationContextRunner application(Class<?> listener, boolean withManager) {
		DefaultJmsListenerContainerFactory containers = new DefaultJmsListenerContainerFactory();
		containers.setConnectionFactory(connections);
		containers.setSessionTransacted(true);
		containers.setReceiveTimeout(50L);
		ApplicationContextRunner runner = FilterContexts.inMemory()
			.withConfiguration(
					AutoConfigurations.of(AopAutoConfiguration.class, BloomAnnotationAutoConfiguration.class))
			.withUserConfiguration(Listening.class)
			.withBean("jmsListenerContainerFactory", DefaultJmsListenerContainerFactory.class, () -> containers)
			.withBean(JmsTemplate.class, () -> new JmsTemplate(connections))
			.withBean(listener);
		if (!withManager) {
			return runner;
		}
		JmsTransactionManager manager = new JmsTransactionManager(connections);
		containers.setTransactionManager(manager);
		containers.setCacheLevel(DefaultMessageListenerContainer.CACHE_CONSUMER);
		return runner.withBean(JmsTransactionManager.class, () -> manager);
	}

	@EnableJms
	static class Listening {

	}

	static class Replying {

		private final AtomicBoolean failed = new AtomicBoolean();

		// No converter takes a plain object, so that reply fails after the method has
		// returned.
		@JmsListener(destination = "in")
		@SendTo("out")
		@BloomOnce(filter = KEYS)
		Object on(String value) {
			return (value.equals("b") && !failed.getAndSet(true)) ? new Object() : value;
		}

	}

	static class Sending {

		@Autowired
		private JmsTemplate jms;

		@JmsListener(destination = "in")
		@BloomOnce(filter = KEYS)
		void on(String value) {
			if (!value.equals("quiet")) {
				jms.convertAndSend("out", value);
			}
		}

	}

	static class WithSession {

		@JmsListener(destination = "in")
		@BloomOnce(filter = KEYS, key = "#value")
		void on(String value, jakarta.jms.Session session) {
		}

	}

}
