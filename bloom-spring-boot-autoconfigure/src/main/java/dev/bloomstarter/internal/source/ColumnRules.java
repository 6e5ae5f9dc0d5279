package dev.bloomstarter.internal.source;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.hash.KeyForm;
import org.jspecify.annotations.Nullable;

/**
 * How a database compares the keys of a column.
 *
 * @param folds the differences between texts that it ignores
 * @param joinsMore two texts that it takes for one although no fold does, if it has such
 */
public record ColumnRules(Set<Fold> folds, KeyForm form, @Nullable String joinsMore) {

	/** Those of a source that compares exactly, or does not tell. */
	public static final ColumnRules EXACT = new ColumnRules(Set.of(), KeyForm.AS_GIVEN, null);

	/** Returns the rules of a filter that holds both columns. */
	ColumnRules and(ColumnRules other) {
		return new ColumnRules(Stream.concat(folds.stream(), other.folds.stream()).collect(Collectors.toSet()),
				(form != KeyForm.AS_GIVEN) ? form : other.form, (joinsMore != null) ? joinsMore : other.joinsMore);
	}

}
