package dev.bloomstarter.internal.advice;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.support.AopUtils;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHeaders;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Watches what a method tells Kafka about its records, through stand-ins for its
 * acknowledgment and its consumer. Needs spring-kafka.
 */
final class KafkaDelivery {

	// By name, since Spring Boot 3.5's spring-kafka lacks the last.
	private static final Set<String> ACKNOWLEDGMENTS = Set.of(Acknowledgment.class.getName(),
			"org.springframework.kafka.support.ShareAcknowledgment");

	private static final String CONSUMER = "org.apache.kafka.clients.consumer.Consumer";

	// An acknowledgment of one record tells its partition only in its text.
	private static final Pattern OF_RECORD = Pattern.compile("(.+-\\d+)@\\d+");

	// By partition, the latest delivery whose method has returned on this consumer's
	// thread without an answer.
	private static final ThreadLocal<Map<String, KafkaDelivery>> UNANSWERED = ThreadLocal.withInitial(HashMap::new);

	private final OnceAdvice advice;

	// The messages of a batch share one acknowledgment.
	private final IdentityHashMap<Object, Object> standIns = new IdentityHashMap<>(2);

	private final int[] kept;

	private final int size;

	// Null unless it is this method's to give.
	private @Nullable Object acknowledgment;

	private @Nullable Method acknowledge;

	// The rest is guarded by this object. Indexes are those of the whole batch.
	private int acceptedBelow;

	private int refusedFrom = Integer.MAX_VALUE;

	private @Nullable IntConsumer onAccepted;

	private @Nullable KafkaDelivery skippedBehind;

	/**
	 * Puts the stand-ins into the arguments of a method that gets the records with the
	 * indexes in {@code kept}.
	 */
	KafkaDelivery(OnceAdvice advice, @Nullable Object[] arguments, int[] kept, int size) {
		this.advice = advice;
		this.kept = kept;
		this.size = size;
		Class<?>[] types = advice.declaration.method().getParameterTypes();
		for (int i = 0; i < types.length; i++) {
			arguments[i] = standIn(types[i], arguments[i]);
		}
	}

	static boolean canReach(Class<?> parameter) {
		return isWatched(parameter) || parameter == Message.class || parameter == MessageHeaders.class
				|| parameter == Map.class;
	}

	private static boolean isWatched(Class<?> type) {
		return ACKNOWLEDGMENTS.contains(type.getName()) || type.getName().equals(CONSUMER);
	}

	private @Nullable Object standIn(Class<?> type, @Nullable Object argument) {
		if (argument != null && isWatched(type)) {
			return watch(type, argument, true);
		}
		if (advice.batch != null && argument instanceof List<?> batch
				&& batch.stream().anyMatch(Message.class::isInstance)) {
			List<@Nullable Object> watched = new ArrayList<>();
			batch.forEach((element) -> watched.add(standIn(Message.class, element)));
			return watched;
		}
		if (type == Message.class && argument instanceof Message<?> message && hasWatched(message.getHeaders())) {
			return MessageBuilder.createMessage(message.getPayload(), watch(message.getHeaders()));
		}
		return (canReach(type) && argument instanceof MessageHeaders headers && hasWatched(headers)) ? watch(headers)
				: argument;
	}

	private static boolean hasWatched(MessageHeaders headers) {
		return headers.containsKey(KafkaHeaders.ACKNOWLEDGMENT) || headers.containsKey(KafkaHeaders.CONSUMER);
	}

	private MessageHeaders watch(MessageHeaders headers) {
		Map<String, Object> copy = new HashMap<>(headers);
		for (String name : List.of(KafkaHeaders.ACKNOWLEDGMENT, KafkaHeaders.CONSUMER)) {
			copy.computeIfPresent(name,
					(same, value) -> Stream.of(ClassUtils.getAllInterfaces(value))
						.filter(KafkaDelivery::isWatched)
						.findFirst()
						.map((type) -> watch(type, value, advice.listensToKafka))
						.orElse(value));
		}
		return new CopiedHeaders(copy, headers);
	}

	boolean isWatching() {
		return !standIns.isEmpty();
	}

	// A method that only gets a listener's message, or one record of its batch, leaves
	// the acknowledging to that listener.
	private Object watch(Class<?> type, Object target, boolean isOwn) {
		if (ACKNOWLEDGMENTS.contains(type.getName()) && isOwn
				&& (advice.batch != null || !target.getClass().getSimpleName().contains("Batch"))) {
			acknowledgment = target;
			acknowledge = ClassUtils.getMethod(type, "acknowledge", new Class<?>[0]);
		}
		return standIns.computeIfAbsent(target, (same) -> proxy(type, target));
	}

	private Object proxy(Class<?> type, Object target) {
		return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] { type }, (proxy, method, arguments) -> {
			KafkaDelivery skipped = hear(method.getName(), (arguments != null) ? arguments : new Object[0]);
			Object result = AopUtils.invokeJoinpointUsingReflection(target, method,
					(arguments != null) ? arguments : new Object[0]);
			if (skipped != null) {
				skipped.acknowledge();
			}
			return result;
		});
	}

	/**
	 * Notes a call, and turns its index into that of the whole batch.
	 * @return a skipped delivery whose acknowledgment has waited for this one
	 */
	private synchronized @Nullable KafkaDelivery hear(String method, Object[] arguments) {
		int index = (arguments.length > 0 && arguments[0] instanceof Integer given) ? given : -1;
		boolean indexed = index >= 0 && index < kept.length;
		switch (method) {
			case "acknowledge" -> {
				if (indexed) {
					// The repeats that follow it are done with too.
					arguments[0] = ((index + 1 < kept.length) ? kept[index + 1] : size) - 1;
				}
				accept((arguments.length == 0) ? size : (indexed ? (int) arguments[0] + 1 : 0));
			}
			case "nack" -> {
				if (indexed) {
					arguments[0] = kept[index];
					accept(kept[index]);
				}
				refusedFrom = Math.min(refusedFrom, indexed ? kept[index] : 0);
			}
			case "release", "reject", "seek", "seekToBeginning" -> refusedFrom = 0;
			default -> {
			}
		}
		KafkaDelivery skipped = (acceptedBelow == size) ? skippedBehind : null;
		skippedBehind = (skipped == null) ? skippedBehind : null;
		return skipped;
	}

	private void accept(int below) {
		acceptedBelow = Math.max(acceptedBelow, below);
		if (onAccepted != null) {
			onAccepted.accept(Math.min(acceptedBelow, refusedFrom));
		}
	}

	/**
	 * Hears that the work is committed.
	 * @param byContainer whether the container acknowledges when the method's result is
	 * complete
	 * @param later gets the new answer to this method's question after each later
	 * acknowledgment
	 * @return the index below which all records are accepted
	 */
	synchronized int accepted(boolean byContainer, IntConsumer later) {
		onAccepted = later;
		return Math.min((byContainer || acknowledgment == null) ? size : acceptedBelow, refusedFrom);
	}

	/** Hears that the method has returned, on the thread that called it. */
	void returned() {
		if (acknowledgment instanceof Acknowledgment offsets && !offsets.isOutOfOrderCommit()) {
			UNANSWERED.get().compute(partition(), (same, earlier) -> isUnanswered() ? this : null);
		}
	}

	private String partition() {
		Matcher text = OF_RECORD.matcher(String.valueOf(acknowledgment));
		return text.matches() ? text.group(1) : "";
	}

	private synchronized boolean isUnanswered() {
		return acceptedBelow < size && refusedFrom >= size;
	}

	/**
	 * Acknowledges in place of the method. That commits every earlier offset too, so it
	 * waits for a record that is still being worked on.
	 */
	void skipped() {
		if (acknowledgment != null && UNANSWERED.get()
			.computeIfPresent(partition(), (same, earlier) -> earlier.holdBack(this) ? earlier : null) == null) {
			acknowledge();
		}
	}

	// The newest is enough: an earlier skip that stays uncommitted is only skipped again.
	private synchronized boolean holdBack(KafkaDelivery skipped) {
		skippedBehind = isUnanswered() ? skipped : null;
		return skippedBehind != null;
	}

	private void acknowledge() {
		ReflectionUtils.invokeMethod(Objects.requireNonNull(acknowledge), acknowledgment);
	}

	/** Keeps the id and the time of the original, or their absence. */
	@SuppressWarnings("serial")
	private static final class CopiedHeaders extends MessageHeaders {

		CopiedHeaders(Map<String, Object> values, MessageHeaders original) {
			super(values, Objects.requireNonNullElse(original.getId(), ID_VALUE_NONE),
					Objects.requireNonNullElse(original.getTimestamp(), -1L));
		}

	}

}
