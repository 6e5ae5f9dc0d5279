package dev.bloomstarter.internal.jpa;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.CountingBloomFilter;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.PostInsertEvent;
import org.hibernate.event.spi.PostInsertEventListener;
import org.hibernate.event.spi.PostUpdateEvent;
import org.hibernate.event.spi.PostUpdateEventListener;
import org.hibernate.event.spi.PostUpsertEvent;
import org.hibernate.event.spi.PostUpsertEventListener;
import org.hibernate.event.spi.PreInsertEvent;
import org.hibernate.event.spi.PreInsertEventListener;
import org.hibernate.event.spi.PreUpdateEvent;
import org.hibernate.event.spi.PreUpdateEventListener;
import org.hibernate.event.spi.PreUpsertEvent;
import org.hibernate.event.spi.PreUpsertEventListener;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * Adds an entity's keys before its statement, which may commit by itself, and afterwards
 * those that have come since: generated ones, and what other listeners have changed.
 */
final class KeyListener implements PreInsertEventListener, PreUpdateEventListener, PreUpsertEventListener,
		PostInsertEventListener, PostUpdateEventListener, PostUpsertEventListener {

	private static final boolean NO_VETO = false;

	private final Map<String, List<MappedKey>> keysByEntity;

	// Gives no filter for an entity that source.table leaves out.
	private final Function<MappedKey, @Nullable BloomFilter> filters;

	KeyListener(List<MappedKey> keys, Function<MappedKey, @Nullable BloomFilter> filters) {
		this.keysByEntity = keys.stream()
			.collect(Collectors.groupingBy((key) -> key.property().persister().getEntityName()));
		this.filters = filters;
	}

	void appendTo(EventListenerRegistry registry) {
		registry.getEventListenerGroup(EventType.PRE_INSERT).appendListener(this);
		registry.getEventListenerGroup(EventType.PRE_UPDATE).appendListener(this);
		registry.getEventListenerGroup(EventType.PRE_UPSERT).appendListener(this);
		registry.getEventListenerGroup(EventType.POST_INSERT).appendListener(this);
		registry.getEventListenerGroup(EventType.POST_UPDATE).appendListener(this);
		registry.getEventListenerGroup(EventType.POST_UPSERT).appendListener(this);
	}

	@Override
	public boolean onPreInsert(PreInsertEvent event) {
		return before(event.getPersister(), Write.insert(event.getEntity(), event.getId(), event.getState()));
	}

	@Override
	public boolean onPreUpsert(PreUpsertEvent event) {
		return before(event.getPersister(), Write.insert(event.getEntity(), event.getId(), event.getState()));
	}

	@Override
	public boolean onPreUpdate(PreUpdateEvent event) {
		return before(event.getPersister(),
				new Write(event.getEntity(), event.getId(), event.getState(), true, event.getOldState()));
	}

	@Override
	public void onPostInsert(PostInsertEvent event) {
		after(event.getPersister(), Write.insert(event.getEntity(), event.getId(), event.getState()));
	}

	@Override
	public void onPostUpsert(PostUpsertEvent event) {
		after(event.getPersister(), Write.insert(event.getEntity(), event.getId(), event.getState()));
	}

	@Override
	public void onPostUpdate(PostUpdateEvent event) {
		after(event.getPersister(),
				new Write(event.getEntity(), event.getId(), event.getState(), true, event.getOldState()));
	}

	// Hibernate 6 has no default for it.
	@Override
	public boolean requiresPostCommitHandling(EntityPersister persister) {
		return false;
	}

	private boolean before(EntityPersister persister, Write write) {
		List<MappedKey> keys = keysByEntity.get(persister.getEntityName());
		if (keys != null) {
			List<@Nullable Object> added = new ArrayList<>();
			for (MappedKey key : keys) {
				add(key, write);
				added.add(write.value(key.property()));
			}
			write.remember(added);
		}
		return NO_VETO;
	}

	private void after(EntityPersister persister, Write write) {
		List<MappedKey> keys = keysByEntity.get(persister.getEntityName());
		if (keys != null) {
			List<@Nullable Object> added = write.recall();
			for (int i = 0; i < keys.size(); i++) {
				MappedKey key = keys.get(i);
				if (added == null || !Objects.deepEquals(added.get(i), write.value(key.property()))) {
					add(key, write);
				}
			}
		}
	}

	// An unchanged key is added too, since the update may bring its row back into a
	// source's query. Only a counting filter would be the worse for that.
	private void add(MappedKey key, Write write) {
		Object value = MappedKey.keyOf(write.value(key.property()));
		BloomFilter filter = filters.apply(key);
		if (value == null || filter == null || (filter instanceof CountingBloomFilter && write.keeps(key.property()))) {
			return;
		}
		try {
			filter.add(value);
		}
		catch (BloomFilterUnavailableException ex) {
			if (!ex.keysRecorded()) {
				throw ex;
			}
		}
	}

}
