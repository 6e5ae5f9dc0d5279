package dev.bloomstarter.events;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.scenario.FilterContexts;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.context.PropertyPlaceholderAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaResourceHolder;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.kafka.listener.CommonErrorHandler;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.transaction.KafkaTransactionManager;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHeaders;
import org.springframework.messaging.handler.annotation.Header;
import org.springframework.messaging.handler.annotation.SendTo;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;
import org.springframework.util.backoff.FixedBackOff;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;
import static org.awaitility.Awaitility.await;

/** {@link BloomOnce} on listeners of a real broker. */
@Timeout(180)
class KafkaListenerTests {

	private static final String MANUAL = "listener.ack-mode=manual_immediate";

	private static final String BATCH = "listener.type=batch";

	private static final String TRANSACTIONS = "producer.transaction-id-prefix=${topic}";

	private static final String TOPIC = "${topic}";

	private KafkaBroker broker;

	private String topic;

	private String replies;

	@BeforeEach
	void createTopics() throws Exception {
		broker = KafkaBroker.shared();
		topic = broker.newTopic(1);
		replies = broker.newTopic(1);
	}

	@ParameterizedTest
	@ValueSource(strings = { "record", "batch", "time", "count_time" })
	void aRetryRunsAndARepeatDoesNot(String mode) {
		assertThat(handled(Throwing.class, "a b a c b", "listener.ack-mode=" + mode, "listener.ack-time=50ms",
				"listener.ack-count=2"))
			.containsExactly("a", "b", "c");
	}

	@ParameterizedTest
	@ValueSource(classes = { Nacking.class, NackingByHeader.class, Seeking.class, Delegating.class })
	void aRecordThatIsHandedBackRunsAgain(Class<? extends Listener> listener) {
		assertThat(handled(listener, "a b c b a", MANUAL)).containsExactly("a", "b", "c");
	}

	@Test
	void aSkipIsAcknowledgedSoThatAsynchronousAcknowledgmentsGoOn() {
		assertThat(handled(Nacking.class, "a a c c d a", "listener.ack-mode=manual", "listener.async-acks=true",
				"consumer.max-poll-records=2"))
			.containsExactly("a", "c", "d");
	}

	@Test
	void aListenerMayReturnAFuture() {
		assertThat(handled(Later.class, "a a c c d a", "consumer.max-poll-records=2")).containsExactlyInAnyOrder("a",
				"c", "d");
	}

	@Test
	void aSkipDoesNotCommitPastARecordThatIsStillBeingWorkedOn() throws Exception {
		topic = broker.newTopic(2);
		application(HandingOff.class, MANUAL).run((context) -> {
			FilterContexts.filter(context).add("old");
			KafkaTemplate<?, ?> kafka = context.getBean(KafkaTemplate.class);
			List<Acknowledgment> open = context.getBean(HandingOff.class).open();
			for (String value : List.of("a", "elsewhere", "old")) {
				int before = open.size();
				kafka
					.send(MessageBuilder.withPayload(value)
						.setHeader(KafkaHeaders.TOPIC, topic)
						.setHeader(KafkaHeaders.PARTITION, value.equals("elsewhere") ? 1 : 0)
						.build())
					.join();
				until(() -> value.equals("old") || open.size() > before);
			}
			open.get(1).acknowledge();
			until(() -> broker.committed(topic) == 1);
			until(() -> context.getBean(BloomGuardCounts.class).repeatsSkipped(KEYS) == 1);
			await().during(Duration.ofMillis(300)).until(() -> broker.committed(topic) == 1);
			assertThat(FilterContexts.filter(context).mightContain("a")).isFalse();
			open.get(0).acknowledge();
			until(() -> broker.committed(topic) == 3);
			assertThat(FilterContexts.filter(context).mightContain("a")).isTrue();
		});
	}

	@ParameterizedTest
	@ValueSource(classes = { NackingBatch.class, PartlyAcknowledging.class, NackingMessages.class })
	void aBatchLosesItsRepeatsAndKeepsItsIndexes(Class<? extends Listener> listener) {
		assertThat(handled(listener, "a a a d b c a b", BATCH, MANUAL)).containsExactly("a", "d", "b", "c");
	}

	@Test
	void aBatchMayBeTheConsumersRecords() {
		assertThat(handled(WholePoll.class, "a a c a c c d a", BATCH, "consumer.max-poll-records=3"))
			.containsExactly("a", "c", "d");
	}

	@Test
	void theRecordThatABatchBlamesIsTheOneThatIsGivenUp() {
		List<Object> givenUp = new CopyOnWriteArrayList<>();
		broker.send(topic, List.of("a", "a", "a", "poison", "c"));
		application(Blaming.class, BATCH)
			.withBean("giveUp", CommonErrorHandler.class,
					() -> new DefaultErrorHandler((record, ex) -> givenUp.add(record.value()), new FixedBackOff(0, 0)),
					(definition) -> definition.setPrimary(true))
			.run((context) -> {
				until(() -> broker.committed(topic) == 5);
				assertThat(context.getBean(Listener.class).handled()).containsExactly("a", "c");
				assertThat(givenUp).containsExactly("poison");
			});
	}

	@ParameterizedTest
	@CsvSource({ "ForwardingBatch, batch", "ForwardingEach, batch", "Replying, single" })
	void anAbortedTransactionLosesNothing(String listener, String type) throws Exception {
		handled(Class.forName(getClass().getName() + "$" + listener).asSubclass(Listener.class), "a b a c b",
				TRANSACTIONS, "listener.type=" + type);
		assertThat(broker.read(replies)).containsExactly("a", "b", "c");
	}

	@ParameterizedTest
	@CsvSource({ "Replying, could lose the reply", "ByFirstElement, Leave the index out",
			"WithAllHeaders, @Header List" })
	void refusesWhatItCannotGetRight(String listener, String message) throws Exception {
		ApplicationContextRunner application = application(Class.forName(getClass().getName() + "$" + listener),
				"listener.auto-startup=false");
		assertThat(FilterContexts.failure(application, InvalidSettingException.class)).hasMessageContaining(message);
	}

	@Test
	void aDatabaseTransactionHidesNoneOfKafka() {
		DataSourceTransactionManager database = new DataSourceTransactionManager(
				new DriverManagerDataSource("jdbc:h2:mem:beside-kafka"));
		application(Listener.class, TRANSACTIONS).run((context) -> {
			Forwarder forwarder = context.getBean(Forwarder.class);
			KafkaTransactionManager<?, ?> kafka = context.getBean(KafkaTransactionManager.class);
			for (KafkaTransactionManager<?, ?> manager : List.of(kafka,
					new KafkaTransactionManager<>(kafka.getProducerFactory()))) {
				new TransactionTemplate(manager).executeWithoutResult((outer) -> {
					new TransactionTemplate(database).executeWithoutResult((inner) -> forwarder.sendOnce("aborted"));
					outer.setRollbackOnly();
				});
			}
			// Kafka then commits after the database, and cannot.
			assertThatRuntimeException()
				.isThrownBy(() -> new TransactionTemplate(database).executeWithoutResult((transaction) -> {
					forwarder.sendOnce("uncommitted");
					((KafkaResourceHolder<?, ?>) TransactionSynchronizationManager
						.getResource(kafka.getProducerFactory())).getProducer().abortTransaction();
				}));
			new TransactionTemplate(database).executeWithoutResult((transaction) -> {
				forwarder.send("first");
				forwarder.sendOnce("committed");
			});
			assertThat(FilterContexts.filter(context).mightContainEach(List.of("aborted", "uncommitted", "committed")))
				.containsExactly(false, false, true);
		});
	}

	private List<String> handled(Class<? extends Listener> listener, String values, String... settings) {
		List<String> sent = List.of(values.split(" "));
		broker.send(topic, sent);
		List<String> handled = new ArrayList<>();
		application(listener, settings).run((context) -> {
			until(() -> broker.committed(topic) == sent.size());
			handled.addAll(context.getBean(Listener.class).handled());
			until(() -> sent.stream().allMatch(FilterContexts.filter(context)::mightContain));
			assertThat(FilterContexts.status(context).problems()).isEmpty();
		});
		return handled;
	}

	private ApplicationContextRunner application(Class<?> listener, String... settings) {
		return FilterContexts.with(FilterContexts.empty(), "expected-insertions=1000")
			.withConfiguration(
					AutoConfigurations.of(AopAutoConfiguration.class, PropertyPlaceholderAutoConfiguration.class,
							BloomAnnotationAutoConfiguration.class, KafkaAutoConfiguration.class))
			.withPropertyValues("topic=" + topic, "spring.kafka.bootstrap-servers=" + broker.address(),
					"spring.kafka.consumer.group-id=" + topic, "spring.kafka.consumer.auto-offset-reset=earliest",
					"spring.kafka.consumer.fetch-max-wait=20ms", "spring.kafka.listener.poll-timeout=50ms",
					"spring.kafka.template.default-topic=" + replies)
			.withPropertyValues(Stream.of(settings).map((setting) -> "spring.kafka." + setting).toArray(String[]::new))
			.withBean(Forwarder.class)
			.withBean(listener);
	}

	static class Listener {

		private final List<String> handled = new CopyOnWriteArrayList<>();

		private final AtomicBoolean failed = new AtomicBoolean();

		List<String> handled() {
			return handled;
		}

		/** Handles any value but the first "b". */
		boolean handle(String value) {
			return !(value.equals("b") && !failed.getAndSet(true)) && handled.add(value);
		}

	}

	static class Throwing extends Listener {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS)
		void on(String value) {
			Assert.state(handle(value), "Once");
		}

	}

	static class Nacking extends Listener {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS, key = "#value")
		void on(String value, Acknowledgment acknowledgment) {
			answer(handle(value), acknowledgment);
		}

		static void answer(boolean handled, Acknowledgment acknowledgment) {
			if (handled) {
				acknowledgment.acknowledge();
			}
			else {
				acknowledgment.nack(Duration.ofMillis(1));
			}
		}

	}

	static class NackingByHeader extends Listener {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS, key = "#message.payload")
		void on(Message<String> message) {
			Nacking.answer(handle(message.getPayload()),
					message.getHeaders().get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class));
		}

	}

	static class Seeking extends Listener {

		@KafkaListener(topics = TOPIC, properties = "max.poll.records=1")
		@BloomOnce(filter = KEYS, key = "#record.value()")
		void on(ConsumerRecord<String, String> record, Acknowledgment acknowledgment,
				org.apache.kafka.clients.consumer.Consumer<?, ?> consumer) {
			acknowledgment.acknowledge();
			if (!handle(record.value())) {
				consumer.seek(new TopicPartition(record.topic(), record.partition()), record.offset());
			}
		}

	}

	static class Later extends Listener {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS)
		CompletableFuture<Void> on(String value) {
			return CompletableFuture.runAsync(() -> handle(value));
		}

	}

	static class HandingOff extends Listener {

		private final List<Acknowledgment> open = new CopyOnWriteArrayList<>();

		List<Acknowledgment> open() {
			return open;
		}

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS, key = "#value")
		void on(String value, Acknowledgment acknowledgment) {
			open.add(acknowledgment);
		}

	}

	static class NackingBatch extends Listener {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS, key = "#values")
		void on(List<String> values, @Header(KafkaHeaders.RECEIVED_KEY) List<String> keys,
				Acknowledgment acknowledgment) {
			assertThat(keys).isEqualTo(values);
			for (int i = 0; i < values.size(); i++) {
				if (!handle(values.get(i))) {
					acknowledgment.nack(i, Duration.ofMillis(1));
					return;
				}
			}
			acknowledgment.acknowledge();
		}

	}

	static class PartlyAcknowledging extends Listener {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS, key = "#records.![value()]")
		void on(List<ConsumerRecord<String, String>> records, Acknowledgment acknowledgment) {
			for (int i = 0; i < records.size(); i++) {
				if (!handle(records.get(i).value())) {
					acknowledgment.nack(i, Duration.ofMillis(1));
					return;
				}
				acknowledgment.acknowledge(i);
			}
		}

	}

	static class NackingMessages extends Listener {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS, key = "#messages.payload")
		void on(List<Message<String>> messages) {
			Acknowledgment acknowledgment = messages.get(0)
				.getHeaders()
				.get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class);
			for (int i = 0; i < messages.size(); i++) {
				if (!handle(messages.get(i).getPayload())) {
					acknowledgment.nack(i, Duration.ofMillis(1));
					return;
				}
			}
			acknowledgment.acknowledge();
		}

	}

	static class Delegating extends Listener {

		@Autowired
		private Forwarder forwarder;

		@KafkaListener(topics = TOPIC)
		void on(Message<String> message, Acknowledgment acknowledgment) {
			forwarder.once(message, () -> Assert.state(handle(message.getPayload()), "Once"));
			acknowledgment.acknowledge();
		}

	}

	static class WholePoll extends Listener {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS, key = "#records.key()")
		void on(ConsumerRecords<String, String> records) {
			records.forEach((record) -> handle(record.value()));
		}

	}

	static class Blaming extends Listener {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS)
		void on(List<String> values) {
			for (int i = 0; i < values.size(); i++) {
				if (values.get(i).equals("poison")) {
					throw new BatchListenerFailedException("Poison", i);
				}
				handle(values.get(i));
			}
		}

	}

	static class Forwarder {

		@Autowired
		private KafkaTemplate<Object, Object> kafka;

		void send(String value) {
			kafka.sendDefault(value).join();
		}

		@BloomOnce(filter = KEYS, key = "#message.payload")
		void once(Message<String> message, Runnable work) {
			work.run();
		}

		@BloomOnce(filter = KEYS)
		void sendOnce(String value) {
			send(value);
		}

	}

	static class ForwardingBatch extends Listener {

		@Autowired
		private Forwarder forwarder;

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS)
		void on(List<String> values) {
			values.forEach(forwarder::send);
			Assert.state(values.stream().allMatch(this::handle), "Once");
		}

	}

	static class ForwardingEach extends Listener {

		@Autowired
		private Forwarder forwarder;

		@KafkaListener(topics = TOPIC)
		void on(List<String> values) {
			values.forEach(forwarder::sendOnce);
			Assert.state(values.stream().allMatch(this::handle), "Once");
		}

	}

	static class Replying extends Listener {

		@KafkaListener(topics = TOPIC)
		@SendTo("${spring.kafka.template.default-topic}")
		@BloomOnce(filter = KEYS)
		String on(String value) {
			if (!handle(value)) {
				TransactionSynchronizationManager.getResourceMap()
					.values()
					.stream()
					.filter(KafkaResourceHolder.class::isInstance)
					.forEach((holder) -> ((KafkaResourceHolder<?, ?>) holder).setRollbackOnly());
			}
			return value;
		}

	}

	static class ByFirstElement {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS, key = "#values[0]")
		void on(List<String> values) {
		}

	}

	static class WithAllHeaders {

		@KafkaListener(topics = TOPIC)
		@BloomOnce(filter = KEYS, key = "#values")
		void on(List<String> values, MessageHeaders headers) {
		}

	}

}
