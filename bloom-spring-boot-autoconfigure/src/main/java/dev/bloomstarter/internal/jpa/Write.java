package dev.bloomstarter.internal.jpa;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

/** An insert or update of one entity, as any of Hibernate's events tells of it. */
final class Write {

	// Carries values from the event before a statement to the one after it.
	// After a failed statement they stay until the next.
	private static final ThreadLocal<Remembered> remembered = new ThreadLocal<>();

	private final Object entity;

	private final @Nullable Object id;

	private final @Nullable Object[] state;

	private final boolean update;

	private final @Nullable Object @Nullable [] oldState;

	/**
	 * Describes a write.
	 * @param oldState {@code null} if it is not known, as in a stateless session
	 */
	Write(Object entity, @Nullable Object id, @Nullable Object[] state, boolean update,
			@Nullable Object @Nullable [] oldState) {
		this.entity = entity;
		this.id = id;
		this.state = state;
		this.update = update;
		this.oldState = oldState;
	}

	static Write insert(Object entity, @Nullable Object id, @Nullable Object[] state) {
		return new Write(entity, id, state, false, null);
	}

	@Nullable Object value(MappedProperty property) {
		return property.value(entity, id, state);
	}

	/** Returns whether the row is known to have had the same value before. */
	boolean keeps(MappedProperty property) {
		return update && (property.origin() != MappedProperty.Origin.STATE
				|| (oldState != null && Objects.deepEquals(property.value(entity, id, oldState), value(property))));
	}

	void remember(List<@Nullable Object> values) {
		remembered.set(new Remembered(new WeakReference<>(entity), values));
	}

	/**
	 * Returns what was remembered, unless a listener has written another entity since.
	 */
	@SuppressWarnings("ReferenceEquality")
	@Nullable List<@Nullable Object> recall() {
		Remembered last = remembered.get();
		remembered.remove();
		return (last != null && last.entity().get() == entity) ? last.values() : null;
	}

	private record Remembered(WeakReference<Object> entity, List<@Nullable Object> values) {
	}

}
