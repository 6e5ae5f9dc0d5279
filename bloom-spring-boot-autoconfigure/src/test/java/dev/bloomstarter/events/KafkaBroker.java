package dev.bloomstarter.events;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

import dev.bloomstarter.memory.ChildJvm;
import dev.bloomstarter.scenario.RedisServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

import org.springframework.util.FileSystemUtils;

/**
 * One real broker on loopback, which this JVM's tests share. Each test has topics of its
 * own.
 */
public final class KafkaBroker {

	private static KafkaBroker shared;

	private final String address;

	private final Admin admin;

	private KafkaBroker() throws Exception {
		Path directory = Files.createTempDirectory("kafka");
		address = "127.0.0.1:" + RedisServer.freePort();
		String controller = "127.0.0.1:" + RedisServer.freePort();
		Path settings = Files.writeString(directory.resolve("server.properties"),
				String.join("\n", "process.roles=broker,controller", "node.id=1",
						"controller.quorum.voters=1@" + controller, "controller.listener.names=CONTROLLER",
						"listeners=PLAINTEXT://" + address + ",CONTROLLER://" + controller,
						"log.dirs=" + directory.resolve("logs"), "offsets.topic.replication.factor=1",
						"offsets.topic.num.partitions=1", "transaction.state.log.replication.factor=1",
						"transaction.state.log.min.isr=1", "transaction.state.log.num.partitions=1",
						"transaction.abort.timed.out.transaction.cleanup.interval.ms=1000",
						"group.initial.rebalance.delay.ms=0", "group.min.session.timeout.ms=1000",
						"log.cleaner.dedupe.buffer.size=2097152"));
		String quiet = "-Dlogback.configurationFile=" + Files.writeString(directory.resolve("logback.xml"),
				"<configuration><root level='OFF'/></configuration>");
		ChildJvm.run(directory, quiet, "kafka.tools.StorageTool", "format", "-t", Uuid.randomUuid().toString(), "-c",
				settings.toString());
		Process process = new ProcessBuilder(ChildJvm.command(quiet, "-Xmx512m", "kafka.Kafka", settings.toString()))
			.redirectErrorStream(true)
			.redirectOutput(directory.resolve("output.txt").toFile())
			.start();
		Runtime.getRuntime().addShutdownHook(new Thread(() -> {
			process.destroyForcibly().onExit().join();
			FileSystemUtils.deleteRecursively(directory.toFile());
		}));
		admin = Admin.create(Map.of("bootstrap.servers", address, "default.api.timeout.ms", "120000"));
	}

	public static synchronized KafkaBroker shared() throws Exception {
		if (shared == null) {
			shared = new KafkaBroker();
		}
		return shared;
	}

	public String address() {
		return address;
	}

	public String newTopic(int partitions) throws Exception {
		return createTopic("t" + UUID.randomUUID(), partitions);
	}

	public String createTopic(String name, int partitions) throws Exception {
		admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
		return name;
	}

	/** Sends each value as its own key. */
	public void send(String topic, List<String> values) {
		try (KafkaProducer<String, String> producer = new KafkaProducer<>(Map.of("bootstrap.servers", address),
				new StringSerializer(), new StringSerializer())) {
			values.forEach((value) -> {
				var unused = producer.send(new ProducerRecord<>(topic, value, value));
			});
		}
	}

	/** Returns how many records the group that is named as the topic has committed. */
	public long committed(String topic) throws Exception {
		return admin.listConsumerGroupOffsets(topic)
			.partitionsToOffsetAndMetadata()
			.get()
			.values()
			.stream()
			.filter(Objects::nonNull)
			.mapToLong(OffsetAndMetadata::offset)
			.sum();
	}

	/**
	 * Returns the committed values of a topic with one partition, once no transaction is
	 * open in it.
	 */
	List<String> read(String topic) throws Exception {
		TopicPartition partition = new TopicPartition(topic, 0);
		long end = admin.listOffsets(Map.of(partition, OffsetSpec.latest())).partitionResult(partition).get().offset();
		List<String> values = new ArrayList<>();
		try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(Map.of("bootstrap.servers", address,
				"isolation.level", "read_committed", "auto.offset.reset", "earliest", "fetch.max.wait.ms", "50"),
				new StringDeserializer(), new StringDeserializer())) {
			consumer.assign(List.of(partition));
			while (consumer.position(partition) < end) {
				consumer.poll(Duration.ofMillis(100)).forEach((record) -> values.add(record.value()));
			}
		}
		return values;
	}

}
