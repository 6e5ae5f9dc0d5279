package dev.bloomstarter.jpa;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

import jakarta.persistence.Convert;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.Transient;
import org.hibernate.annotations.ColumnTransformer;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.Generated;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static org.junit.jupiter.params.provider.Arguments.arguments;

class RefusalTests {

	private static final String[] SQL = App.settings("source.sql=select id from plain");

	@ParameterizedTest
	@MethodSource
	void aFieldThatCannotFeedAFilter(Class<?> entity, String problem) {
		App.assertRefused(App.of(entity), "@BloomKey", entity.getName(), problem);
	}

	static Stream<Arguments> aFieldThatCannotFeedAFilter() {
		return Stream.of(arguments(Collected.class, "is a collection"), arguments(InCollection.class, "lies in one"),
				arguments(Dated.class, "has the type LocalDate"), arguments(Unsaved.class, "is not persistent"),
				arguments(Computed.class, "gets its value from the database"),
				arguments(Defaulted.class, "gets its value from the database"));
	}

	@ParameterizedTest
	@MethodSource
	void aKeyThatDiffersFromItsColumnBesideAQuery(Class<?> entity, String problem) {
		App.assertRefused(App.of(entity).withPropertyValues(SQL), entity.getName(), problem,
				"Remove the filter's source.sql");
	}

	static Stream<Arguments> aKeyThatDiffersFromItsColumnBesideAQuery() {
		return Stream.of(arguments(Converted.class, "has a converter"), arguments(Ordinal.class, "another form"),
				arguments(Bytes.class, "another form"), arguments(Transformed.class, "SQL expression"));
	}

	@Test
	void aKeyThatEqualsItsColumnFeedsAFilterWithAQuery() {
		App.of(Plain.class).withPropertyValues(SQL).run((context) -> {
			App app = App.ready(context);
			app.persist(new Plain());
			app.assertHolds("text", Mappings.ID, 5, "MONDAY");
			app.rebuild();
			app.assertHolds(1);
			app.assertLacks("text");
		});
	}

	@Test
	void aTemplateWithOrWithoutASource() {
		ApplicationContextRunner runner = App.of(Plain.class).withPropertyValues(App.settings("template=true"));
		App.assertRefused(runner, "keys.template", "@BloomKey", "Remove the annotation");
		App.assertRefused(
				runner.withPropertyValues(
						App.settings("source.sql=select id from plain where id = :id", "trust-adds=true")),
				Plain.class.getName(), "names the template 'keys'", "getOrCreate");
	}

	@Test
	void anUnknownDataSource() {
		App.assertRefused(App.of(Plain.class).withPropertyValues(App.settings("source.data-source=other")),
				"keys.source.data-source", "Name one of [dataSource]");
	}

	@Test
	void aKeyInASubclassOfAnEmbeddable() {
		App.assertRefused(App.of(Drawing.class, Shape.class, Circle.class), "Circle.name", "subclass of an embeddable");
	}

	@MappedSuperclass
	static class Row {

		@Id
		@GeneratedValue
		Long id;

	}

	@Entity(name = "Collected")
	static class Collected extends Row {

		@BloomKey(App.KEYS)
		@ElementCollection
		List<String> names;

	}

	@Entity(name = "InCollection")
	static class InCollection extends Row {

		@ElementCollection
		List<Mappings.Street> streets;

	}

	@Entity(name = "Dated")
	static class Dated extends Row {

		@BloomKey(App.KEYS)
		LocalDate born;

	}

	@Entity(name = "Unsaved")
	static class Unsaved extends Row {

		@BloomKey(App.KEYS)
		@Transient
		String name;

	}

	@Entity(name = "Computed")
	static class Computed extends Row {

		@BloomKey(App.KEYS)
		@Formula("1 + 1")
		Integer two;

	}

	@Entity(name = "Defaulted")
	static class Defaulted extends Row {

		@BloomKey(App.KEYS)
		@Generated
		String name;

	}

	@Entity(name = "Converted")
	static class Converted extends Row {

		@BloomKey(App.KEYS)
		@Convert(converter = Mappings.Reversed.class)
		String name;

	}

	@Entity(name = "Ordinal")
	static class Ordinal extends Row {

		@BloomKey(App.KEYS)
		DayOfWeek weekday;

	}

	@Entity(name = "Bytes")
	static class Bytes extends Row {

		@BloomKey(App.KEYS)
		@JdbcTypeCode(SqlTypes.BINARY)
		UUID token;

	}

	@Entity(name = "Transformed")
	static class Transformed extends Row {

		@BloomKey(App.KEYS)
		@ColumnTransformer(write = "upper(?)")
		String name;

	}

	@Entity(name = "Plain")
	static class Plain extends Row {

		@BloomKey(App.KEYS)
		String name = "text"

		;

		@BloomKey(App.KEYS)
		UUID token = Mappings.ID

		;

		@BloomKey(App.KEYS)
		long number = 5

		;

		@BloomKey(App.KEYS)
		@Enumerated(EnumType.STRING)
		DayOfWeek weekday = DayOfWeek.MONDAY;

	}

	@Embeddable
	static class Shape {

		String colour;

	}

	@Embeddable
	static class Circle extends Shape {

		@BloomKey(App.KEYS)
		String name;

	}

	@Entity(name = "Drawing")
	static class Drawing extends Row {

		Shape shape;

	}

}
