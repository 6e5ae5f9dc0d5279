package dev.bloomstarter.internal.advice;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.BeanUtils;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.messaging.Message;
import org.springframework.util.ClassUtils;

/**
 * The parameters of a Kafka listener that have an element for each record of a batch.
 * Needs spring-kafka.
 */
final class KafkaBatch {

	private final KeyExpression key;

	private final int[] lists;

	// The first of them that the key uses.
	private final int keyed;

	private KafkaBatch(KeyExpression key, int[] lists, int keyed) {
		this.key = key;
		this.lists = lists;
		this.keyed = keyed;
	}

	/** Returns {@code null} unless the key uses such a parameter. */
	static @Nullable KafkaBatch of(Declaration declaration, KeyExpression key) {
		Class<?>[] types = declaration.method().getParameterTypes();
		int[] lists = IntStream.range(0, types.length)
			.filter((i) -> types[i] == ConsumerRecords.class
					|| (Iterable.class.isAssignableFrom(types[i]) && types[i].isAssignableFrom(List.class)))
			.toArray();
		OptionalInt keyed = IntStream.of(lists).filter(key::uses).findFirst();
		if (keyed.isEmpty()) {
			return null;
		}
		if (IntStream.of(lists).anyMatch(key::indexes)) {
			throw key.refusal("takes one element of a batch, though Kafka cuts a batch anew when it delivers it again",
					"Leave the index out: the list stands for each of its elements, as in \"#events.id\".");
		}
		if (Stream.of(types).anyMatch((type) -> type == Message.class || Map.class.isAssignableFrom(type))) {
			throw declaration.refusal("cannot take repeats out of the headers of a whole batch",
					"Take each header as a @Header List, or the batch as a List of ConsumerRecords or Messages.");
		}
		return new KafkaBatch(key, lists, keyed.getAsInt());
	}

	/** Returns an event for each element. */
	List<Event> events(@Nullable Object[] arguments) {
		int size = elements(arguments[keyed]).size();
		List<@Nullable Object[]> each = Stream.generate(arguments::clone).limit(size).toList();
		for (int list : lists) {
			List<?> elements = elements(arguments[list]);
			for (int i = 0; i < size && elements.size() == size; i++) {
				each.get(i)[list] = elements.get(i);
			}
		}
		return IntStream.range(0, size).mapToObj((i) -> new Event(i, each.get(i), keyOf(each.get(i)))).toList();
	}

	// A tombstone, or a record that could not be read, has no key.
	private @Nullable Object keyOf(@Nullable Object[] element) {
		if (IntStream.of(lists).anyMatch((list) -> key.uses(list) && element[list] == null)) {
			return null;
		}
		if (!key.isProjection()) {
			return key.copyOfValue(element);
		}
		@Nullable Object[] batchOfOne = element.clone();
		batchOfOne[keyed] = Collections.singletonList(element[keyed]);
		List<Object> keys = key.keys(batchOfOne, null);
		return (keys.size() == 1) ? keys.get(0) : null;
	}

	/** Leaves only the elements with those indexes in the arguments. */
	void keep(@Nullable Object[] arguments, int[] kept) {
		int size = elements(arguments[keyed]).size();
		for (int list : lists) {
			List<?> elements = elements(arguments[list]);
			if (elements.size() == size && kept.length < size) {
				List<@Nullable Object> rest = new ArrayList<>();
				IntStream.of(kept).forEach((i) -> rest.add(elements.get(i)));
				arguments[list] = (arguments[list] instanceof ConsumerRecords) ? records(rest) : rest;
			}
		}
	}

	// By reflection: Kafka 3 lacks the one constructor, and Kafka 4 is about to remove
	// the other.
	private static Object records(List<?> records) {
		Map<TopicPartition, List<ConsumerRecord<?, ?>>> byPartition = new LinkedHashMap<>();
		records.stream()
			.map(ConsumerRecord.class::cast)
			.forEach((record) -> byPartition
				.computeIfAbsent(new TopicPartition(record.topic(), record.partition()), (same) -> new ArrayList<>())
				.add(record));
		Constructor<?> current = ClassUtils.getConstructorIfAvailable(ConsumerRecords.class, Map.class, Map.class);
		return (current != null) ? BeanUtils.instantiateClass(current, byPartition, Map.of())
				: BeanUtils.instantiateClass(
						Objects.requireNonNull(ClassUtils.getConstructorIfAvailable(ConsumerRecords.class, Map.class)),
						byPartition);
	}

	private static List<?> elements(@Nullable Object argument) {
		return (argument instanceof Iterable<?> many) ? StreamSupport.stream(many.spliterator(), false).toList()
				: List.of();
	}

	/** Returns a failure that blames the same record by its index in the whole batch. */
	static Throwable withWholeIndex(Throwable failure, int[] kept) {
		Throwable blame = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
			.limit(100)
			.filter(BatchListenerFailedException.class::isInstance)
			.findFirst()
			.orElse(failure);
		if (blame instanceof BatchListenerFailedException ex && ex.getRecord() == null && ex.getIndex() >= 0
				&& ex.getIndex() < kept.length && kept[ex.getIndex()] != ex.getIndex()) {
			return new BatchListenerFailedException("The listener failed in a batch that had repeats taken out",
					failure, kept[ex.getIndex()]);
		}
		return failure;
	}

}
