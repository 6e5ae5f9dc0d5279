package dev.bloomstarter.cli;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.hash.Fold;

/**
 * What a command has found, to be printed as text or as JSON. It holds no user's text.
 */
final class Facts {

	private final Map<String, Object> values = new LinkedHashMap<>();

	Facts add(String name, Object value) {
		values.put(name, (value instanceof Double number) ? Terminal.rounded(number) : value);
		return this;
	}

	Facts addSettings(SnapshotHeader header) {
		FilterSpec spec = header.spec();
		add("savedAt", header.savedAt().toString());
		add("type", FilterSpec.name(spec.type()));
		add("expectedInsertions", spec.expectedInsertions());
		add("falsePositiveProbability", spec.rate());
		add("hash", FilterSpec.name(spec.hash()));
		// The seed may be a secret.
		add("seeded", spec.seed() != 0);
		add("ignoreCase", spec.folds().contains(Fold.CASE));
		add("ignoreAccents", spec.folds().contains(Fold.ACCENTS));
		add("ignoreTrailingSpaces", spec.folds().contains(Fold.TRAILING_SPACES));
		return switch (spec.type()) {
			case STANDARD -> this;
			case COUNTING -> add("counterBits", spec.cellBits());
			case SCALABLE -> add("layers", header.parts());
			case WINDOWED -> add("window", spec.window().toString());
		};
	}

	Facts addFill(BloomFilterStats stats) {
		return add("memoryBytes", stats.memoryBytes()).add("estimatedInsertions", stats.estimatedInsertions())
			.add("fillRatio", stats.fillRatio())
			.add("capacityUsed", stats.capacityUsed())
			.add("estimatedFalsePositiveProbability", stats.estimatedFalsePositiveProbability())
			.add("overCapacity", stats.isOverCapacity());
	}

	void print(PrintWriter out, boolean json) {
		if (json) {
			StringJoiner object = new StringJoiner(",", "{", "}");
			values.forEach((name, value) -> object
				.add("\"" + name + "\":" + ((value instanceof String) ? "\"" + value + "\"" : plain(value))));
			out.println(object);
			return;
		}
		values.forEach((name, value) -> {
			String label = name.replace("Bytes", "").replaceAll("(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
			out.printf("%-38s%s%n", label, name.endsWith("Bytes") ? Terminal.size((Long) value) : plain(value));
		});
	}

	// Prints ten as 10, not as 1E+1.
	private static String plain(Object value) {
		return (value instanceof BigDecimal number && number.scale() < 0) ? number.toPlainString() : value.toString();
	}

}
