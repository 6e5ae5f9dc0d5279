package dev.bloomstarter.released;

import java.util.List;

/**
 * The sources whose fingerprints and cursors release 0.2.0 stored. A fingerprint covers
 * these settings to the letter, so they must not be edited.
 */
enum ReleasedSource {

	BEAN(true, "source.bean=users"),

	BEAN_FOLLOWED(true, "source.bean=users", "source.follow=1s"),

	BEAN_TEMPLATE(false, "template=true", "source.bean=usersById"),

	SQL(false, "source.sql=select email from users"),

	SQL_CATCH_UP(true, "source.sql=select email from users", "source.data-source=dataSource",
			"source.catch-up-sql=select email from users where changed >= :since"),

	SQL_TEMPLATE(false, "template=true", "source.sql=select email from users where :id = 'Acme'"),

	SQL_FOLLOWED(true, "source.sql=select email from users", "source.follow=1s",
			"source.catch-up-sql=select email from users where changed >= :since"),

	CURSOR_LOCAL_TIME(true, cursor("changed")),

	CURSOR_OFFSET_TIME(true, cursor("zoned")),

	CURSOR_NUMBER(true, cursor("serial")),

	CURSOR_TEXT(true, cursor("tag")),

	ENTITY(false),

	ENTITY_FOLLOWED(false, "source.follow=1s"),

	LIST(false, "source.location=classpath:released-rows.txt"),

	LIST_CSV(false, "source.location=classpath:released-rows.txt", "source.column=1", "source.delimiter=;",
			"source.comment=#"),

	LIST_FOLLOWED(false, "source.location=classpath:released-rows.txt", "source.follow=1s");

	final boolean catchesUp;

	@SuppressWarnings("ImmutableEnumChecker")
	final List<String> settings;

	ReleasedSource(boolean catchesUp, String... settings) {
		this.catchesUp = catchesUp;
		this.settings = List.of(settings);
	}

	private static String[] cursor(String column) {
		return new String[] { "source.sql=select email from users", "source.follow=1s",
				"source.catch-up-sql=select email from users where " + column + " >= :since",
				"source.cursor-sql=select max(" + column + ") from users" };
	}

	/** Returns the changelog's steps that keep its starts as they were. */
	String[] upgradeSteps() {
		return switch (this) {
			case SQL, SQL_TEMPLATE -> new String[] { "trust-adds=true", "source.on-restore=if-unclean" };
			case SQL_CATCH_UP -> new String[] { "trust-adds=true" };
			default -> new String[0];
		};
	}

	boolean isEntity() {
		return this == ENTITY || this == ENTITY_FOLLOWED;
	}

	boolean isTemplate() {
		return settings.contains("template=true");
	}

	/** Returns whether the fingerprint covers the JVM's time zone. */
	boolean isZoned() {
		return this == SQL_FOLLOWED || this == ENTITY_FOLLOWED;
	}

}
