package dev.bloomstarter.internal.jpa;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.source.SqlNames;
import dev.bloomstarter.internal.support.FilterLookup;
import dev.bloomstarter.internal.support.KeyFields;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * Feeds filters from the application's session factories. It injects nothing, and finds a
 * filter at the first write or when start-up ends, so it is part of no cycle of beans.
 */
public final class EntityFeed implements KeyFields, SmartInitializingSingleton {

	private final String beanName;

	private final ConfigurableListableBeanFactory beans;

	private final SingletonSupplier<DeclaredKeys> declared;

	private final Map<SessionFactoryImplementor, List<MappedKey>> keys = new ConcurrentHashMap<>();

	// Kept, because a closing context gives out no beans.
	private final Map<String, BloomFilter> filters = new ConcurrentHashMap<>();

	private final Set<String> fed = ConcurrentHashMap.newKeySet();

	private final Set<String> withSqlSource = ConcurrentHashMap.newKeySet();

	private final Set<String> withoutSource = ConcurrentHashMap.newKeySet();

	private final Map<String, String> namedTables = new ConcurrentHashMap<>();

	// By filter, table and entity, since it is asked at each write.
	private final Map<List<String>, Boolean> meant = new ConcurrentHashMap<>();

	private volatile boolean started;

	public EntityFeed(String beanName, ConfigurableListableBeanFactory beans, Supplier<DeclaredKeys> declared) {
		this.beanName = beanName;
		this.beans = beans;
		this.declared = SingletonSupplier.of(declared);
	}

	public DeclaredKeys declared() {
		return declared.obtain();
	}

	public void noteSqlSource(String filter) {
		withSqlSource.add(filter);
	}

	/**
	 * Hears of {@code source.table}, which says which of the filter's entities is meant.
	 */
	public void noteTable(String filter, String table) {
		namedTables.put(filter, table);
	}

	public void noteNoSource(String filter) {
		withoutSource.add(filter);
	}

	/** Listens to a factory, once. */
	void attach(EntityManagerFactory factory) {
		SessionFactoryImplementor hibernate;
		try {
			hibernate = factory.unwrap(SessionFactoryImplementor.class);
		}
		catch (PersistenceException anotherProvider) {
			return;
		}
		List<MappedKey> found = (hibernate != null) ? keys.computeIfAbsent(hibernate, this::listenTo) : List.of();
		if (started) {
			found.forEach(this::check);
		}
	}

	private List<MappedKey> listenTo(SessionFactoryImplementor factory) {
		List<MappedKey> found = new ArrayList<>();
		factory.getMappingMetamodel().forEachEntityDescriptor((persister) -> {
			if (!Modifier.isAbstract(persister.getMappedClass().getModifiers())) {
				Property.keysOf(persister.getMappedClass()).forEach((key) -> found.add(MappedKey.of(key, persister)));
			}
		});
		found.forEach((key) -> fed.add(key.filter()));
		if (!found.isEmpty()) {
			new KeyListener(found, this::filterToFeed).appendTo(factory.getEventEngine().getListenerRegistry());
		}
		return found;
	}

	@Override
	public void afterSingletonsInstantiated() {
		declared().checkAllAreReached();
		// One may be lazy, or still be starting in the background.
		if (!declared().isEmpty()) {
			beans.getBeansOfType(EntityManagerFactory.class).forEach((factoryName, factory) -> {
				attach(factory);
				// Marks the beans that use it as writers, for the order of destruction.
				beans.registerDependentBean(beanName, factoryName);
			});
		}
		started = true;
		keys.values().forEach((found) -> found.forEach(this::check));
	}

	private void check(MappedKey key) {
		filter(key);
		if (withSqlSource.contains(key.filter()) && filterToFeed(key) != null) {
			key.checkEqualsColumn();
		}
		if (withoutSource.contains(key.filter())) {
			throw key.property()
				.declared()
				.refusal("was not found before Hibernate started, so the filter has no source for the existing rows",
						"Declare a PersistenceManagedTypes bean that lists the entity, or set the filter's source.table and source.column.");
		}
	}

	// A table that is no entity's may be a view of them all.
	private @Nullable BloomFilter filterToFeed(MappedKey key) {
		BloomFilter filter = filter(key);
		return (!namedTables.containsKey(key.filter())
				|| meant.computeIfAbsent(List.of(key.filter(), key.table(), key.property().persister().getEntityName()),
						(unknown) -> isInNamedTable(key) || keysOf(key.filter()).noneMatch(this::isInNamedTable)))
								? filter : null;
	}

	/**
	 * Returns whether {@code source.table}, if it is set, is the field's table or its
	 * entity's.
	 */
	boolean isInNamedTable(MappedKey key) {
		String named = namedTables.get(key.filter());
		return named == null || SqlNames.mayBeSame(named, key.table())
				|| SqlNames.mayBeSame(named, key.property().persister().getMappedTableDetails().getTableName());
	}

	// Not computeIfAbsent: creating a bean may write an entity.
	private BloomFilter filter(MappedKey key) {
		BloomFilter filter = filters.get(key.filter());
		if (filter == null) {
			filter = FilterLookup.find(key.filter(), beans, key.property().declared()::refusal);
			filters.put(key.filter(), filter);
		}
		return filter;
	}

	@Override
	public boolean feeds(String filter, Class<?> entity, String path) {
		List<MappedKey> matching = keysOf(filter)
			.filter((key) -> entity.isAssignableFrom(key.property().declared().entity()) && key.isAt(path))
			.toList();
		return !matching.isEmpty() && matching.stream().allMatch(this::isInNamedTable);
	}

	boolean feeds(String filter) {
		return fed.contains(filter);
	}

	Stream<MappedKey> keysOf(String filter) {
		return keys.values().stream().flatMap(List::stream).filter((key) -> key.filter().equals(filter));
	}

}
