package dev.bloomstarter.jpa;

import java.lang.reflect.Modifier;
import java.util.UUID;
import java.util.stream.Stream;

import dev.bloomstarter.databases.Engine;
import jakarta.persistence.Entity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.beans.BeanUtils;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The same keys come from a write, from a full scan and from following. */
class MappingTests {

	private static final Class<?>[] ENTITIES = Stream.of(Mappings.class.getDeclaredClasses())
		.filter((type) -> type.isAnnotationPresent(Entity.class))
		.toArray(Class<?>[]::new);

	private static final Object[] KEYS = { 1, "joined", "joined child", "single child", "per class", "per class child",
			"secondary", "nested", "embedded id", "id class", "getter", -7, "2.5", new byte[] { 1, 2 }, "FRIDAY",
			Mappings.ID, "converted", "transformed", "padded", "quoted", "restricted", "soft" };

	@Test
	void onH2() {
		check("jdbc:h2:mem:mappings");
	}

	@ParameterizedTest
	@EnumSource(names = { "POSTGRESQL", "MARIADB" })
	void onARealDatabase(Engine engine) {
		check(engine.newDatabase().url());
	}

	private void check(String url) {
		ApplicationContextRunner runner = App.of(ENTITIES).withPropertyValues("spring.datasource.url=" + url);
		runner.run((writing) -> runner.withPropertyValues("spring.jpa.hibernate.ddl-auto=none")
			.withPropertyValues(App.settings("source.follow=1h", "max-staleness=0"))
			.run((following) -> {
				App writer = App.ready(writing);
				App follower = App.ready(following);
				follower.assertLacks(KEYS);
				Mappings.RandomId random = new Mappings.RandomId();
				writer.persist(random);
				writer.persist(newRows());
				writer.inTransaction((entities) -> entities.createQuery("delete from Soft").executeUpdate());
				assertHoldAll(random.id, writer, follower);
				writer.filter().add("no row");
				writer.rebuild();
				assertHoldAll(random.id, writer);
				writer.assertLacks("no row");
				checkAChangeInASubclassIsFollowed(writer, follower);
			}));
	}

	private static void assertHoldAll(UUID generated, App... apps) {
		for (App app : apps) {
			app.assertHolds(KEYS);
			app.assertHolds(generated);
		}
	}

	private void checkAChangeInASubclassIsFollowed(App writer, App follower) {
		writer.jdbc().update("update joined set changed = timestamp '2001-01-01 00:00:00'");
		writer.inTransaction((entities) -> entities.createQuery("from JoinedChild", Mappings.JoinedChild.class)
			.getSingleResult().nick = "renamed");
		follower.assertHolds("renamed");
	}

	@Test
	void inAStatelessSession() {
		App.of(ENTITIES).run((context) -> {
			App app = App.ready(context);
			Mappings.RandomId random = new Mappings.RandomId();
			app.factory().inStatelessTransaction((session) -> {
				session.insert(random);
				Stream.of(newRows()).forEach(session::insert);
			});
			assertHoldAll(random.id, app);
		});
	}

	private static Object[] newRows() {
		return Stream.of(ENTITIES)
			.filter((type) -> !Modifier.isAbstract(type.getModifiers()))
			.map(BeanUtils::instantiateClass)
			.toArray();
	}

}
