package dev.bloomstarter.jpa;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.UUID;

import jakarta.persistence.Access;
import jakarta.persistence.AccessType;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.SecondaryTable;
import org.hibernate.annotations.ColumnTransformer;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.SQLRestriction;
import org.hibernate.annotations.SoftDelete;
import org.hibernate.annotations.UpdateTimestamp;
import org.hibernate.type.SqlTypes;

/** Entities that are mapped in many ways. A new one has the keys that its fields show. */
final class Mappings {

	static final UUID ID = UUID.fromString("00000000-0000-4000-8000-000000000001");

	private Mappings() {
	}

	@MappedSuperclass
	abstract static class Base<I> {

		@Id
		@GeneratedValue(strategy = GenerationType.IDENTITY)
		@BloomKey(App.KEYS)
		I id

		;

		@UpdateTimestamp
		Instant changed;

	}

	@Entity(name = "Identity")
	static class Identity extends Base<Long> {

	}

	@MappedSuperclass
	abstract static class Stamped {

		@Id
		@GeneratedValue
		Long id

		;

		@UpdateTimestamp
		Instant changed;

	}

	@Entity(name = "RandomId")
	static class RandomId {

		@Id
		@GeneratedValue
		@BloomKey(App.KEYS)
		UUID id

		;

		@UpdateTimestamp
		Instant changed;

	}

	@Entity(name = "Joined")
	@Inheritance(strategy = InheritanceType.JOINED)
	static class Joined extends Stamped {

		@BloomKey(App.KEYS)
		String name = "joined";

	}

	@Entity(name = "JoinedChild")
	static class JoinedChild extends Joined {

		@BloomKey(App.KEYS)
		String nick = "joined child";

	}

	@Entity(name = "Single")
	abstract static class Single extends Stamped {

	}

	@Entity(name = "SingleChild")
	static class SingleChild extends Single {

		@BloomKey(App.KEYS)
		String nick = "single child";

	}

	@Entity(name = "PerClass")
	@Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
	static class PerClass extends Stamped {

		@BloomKey(App.KEYS)
		String name = "per class";

	}

	@Entity(name = "PerClassChild")
	static class PerClassChild extends PerClass {

		PerClassChild() {
			name = "per class child";
		}

	}

	@Entity(name = "Split")
	@SecondaryTable(name = "split_rest")
	static class Split extends Stamped {

		@BloomKey(App.KEYS)
		@Column(table = "split_rest")
		String name = "secondary";

	}

	@Embeddable
	record Street(@BloomKey(App.KEYS) String street) {

	}

	@Embeddable
	static class Address {

		Street line = new Street("nested");

	}

	@Entity(name = "House")
	static class House extends Stamped {

		@Embedded
		Address address = new Address();

	}

	@Embeddable
	record Code(@BloomKey(App.KEYS) String code, int part) {

	}

	@Entity(name = "Coded")
	static class Coded {

		@EmbeddedId
		Code id = new Code("embedded id", 1)

		;

		@UpdateTimestamp
		Instant changed;

	}

	record PairId(String word, int part) {

	}

	@Entity(name = "Pair")
	@IdClass(PairId.class)
	static class Pair {

		@Id
		@BloomKey(App.KEYS)
		String word = "id class"

		;

		@Id
		int part = 1

		;

		@UpdateTimestamp
		Instant changed;

	}

	@Entity(name = "ByGetter")
	static class ByGetter extends Stamped {

		private transient String hidden = "getter"

		;

		@BloomKey(App.KEYS)
		@Access(AccessType.PROPERTY)
		String getName() {
			return hidden;
		}

		void setName(String name) {
			hidden = name;
		}

	}

	@Entity(name = "Typed")
	static class Typed extends Stamped {

		@BloomKey(App.KEYS)
		int number = -7

		;

		@BloomKey(App.KEYS)
		BigDecimal amount = new BigDecimal("2.5")

		;

		@BloomKey(App.KEYS)
		byte[] bytes = { 1, 2 }

		;

		@BloomKey(App.KEYS)
		@Enumerated(EnumType.ORDINAL)
		DayOfWeek weekday = DayOfWeek.FRIDAY

		;

		@BloomKey(App.KEYS)
		@JdbcTypeCode(SqlTypes.BINARY)
		UUID token = ID

		;

		@BloomKey(App.KEYS)
		@Convert(converter = Reversed.class)
		String converted = "converted"

		;

		@BloomKey(App.KEYS)
		@ColumnTransformer(read = "lower(shouted)", write = "upper(?)")
		String shouted = "transformed"

		;

		@BloomKey(App.KEYS)
		@Column(columnDefinition = "char(10)")
		String padded = "padded"

		;

		@BloomKey(App.KEYS)
		@Column(name = "`order`")
		String quoted = "quoted";

	}

	@Entity(name = "Restricted")
	@SQLRestriction("name <> 'restricted'")
	static class Restricted extends Stamped {

		@BloomKey(App.KEYS)
		String name = "restricted";

	}

	@Entity(name = "Soft")
	@SoftDelete
	static class Soft extends Stamped {

		@BloomKey(App.KEYS)
		String name = "soft";

	}

	static class Reversed implements AttributeConverter<String, String> {

		@Override
		public String convertToDatabaseColumn(String text) {
			return (text != null) ? new StringBuilder(text).reverse().toString() : null;
		}

		@Override
		public String convertToEntityAttribute(String column) {
			return convertToDatabaseColumn(column);
		}

	}

}
