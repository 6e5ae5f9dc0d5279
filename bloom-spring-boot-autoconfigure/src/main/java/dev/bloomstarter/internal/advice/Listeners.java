package dev.bloomstarter.internal.advice;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;

/**
 * What a method's annotations and parameters say of the messages that it listens to. All
 * brokers' libraries are optional, hence the names.
 */
final class Listeners {

	private static final String KAFKA = "org.springframework.kafka.annotation.KafkaListener";

	private static final String RABBIT = "org.springframework.amqp.rabbit.annotation.RabbitListener";

	private static final List<String> REPLY_WITH_ANY_RESULT = List.of(RABBIT,
			"org.springframework.amqp.rabbit.annotation.RabbitHandler",
			"org.springframework.jms.annotation.JmsListener");

	private static final Set<String> UNWATCHED_ACKNOWLEDGERS = Set.of("jakarta.jms.Session",
			"com.rabbitmq.client.Channel", "org.springframework.amqp.core.AmqpAcknowledgment",
			"org.springframework.pulsar.listener.Acknowledgement", "org.apache.pulsar.client.api.Consumer");

	private Listeners() {
	}

	static boolean isKafka(Declaration declaration) {
		return annotations(declaration).isPresent(KAFKA)
				|| annotations(declaration).isPresent("org.springframework.kafka.annotation.KafkaHandler");
	}

	/** Returns whether its container sends its result on, after the call. */
	static boolean replies(Declaration declaration) {
		String sendTo = "org.springframework.messaging.handler.annotation.SendTo";
		MergedAnnotations annotations = annotations(declaration);
		boolean forwards = isKafka(declaration) && (annotations.isPresent(sendTo) || MergedAnnotations
			.from(declaration.implementation().getDeclaringClass(), SearchStrategy.TYPE_HIERARCHY)
			.isPresent(sendTo));
		return !declaration.returnsVoid()
				&& (forwards || REPLY_WITH_ANY_RESULT.stream().anyMatch(annotations::isPresent));
	}

	static void checkAcknowledgmentIsSeen(Declaration declaration) {
		boolean manual = Stream.of(declaration.method().getParameterTypes())
			.map(Class::getName)
			.anyMatch(UNWATCHED_ACKNOWLEDGERS::contains)
				|| annotations(declaration).stream(RABBIT)
					.anyMatch((listener) -> listener.getString("ackMode").equalsIgnoreCase("MANUAL"));
		if (manual) {
			throw declaration.refusal("cannot see whether the method accepts its message, nor accept one that it skips",
					"Annotate the method that does the work, in another bean. Let the listener call it, and then acknowledge.");
		}
	}

	private static MergedAnnotations annotations(Declaration declaration) {
		return MergedAnnotations.from(declaration.implementation(), SearchStrategy.TYPE_HIERARCHY);
	}

}
