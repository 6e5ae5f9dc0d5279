package dev.bloomstarter.internal.redis;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.Fold;

/** A filter's settings as Redis keeps them: {@code name=value}, with spaces between. */
public final class Descriptions {

	private static final List<Fold> LATER_FOLDS = List.of(Fold.ACCENTS, Fold.TRAILING_SPACES);

	private Descriptions() {
	}

	/** Describes what makes a key, without giving the seed away. */
	public static String ofIdentity(FilterSpec spec) {
		// Filters that were stored before the later folds existed keep their description.
		String laterFolds = LATER_FOLDS.stream()
			.filter(spec.folds()::contains)
			.map((fold) -> " " + fold.setting() + "=true")
			.collect(Collectors.joining());
		return String.join(" ", "type=" + FilterSpec.name(spec.type()), "hash=" + FilterSpec.name(spec.hash()),
				"hash-seed=" + HexFormat.of().formatHex(digest("SHA-256", "hash-seed=" + spec.seed()), 0, Long.BYTES),
				"ignore-case=" + spec.folds().contains(Fold.CASE) + laterFolds);
	}

	/** Names the settings in which a stored description differs from ours. */
	public static String differences(String ours, String stored) {
		Map<String, String> theirs = fields(stored);
		List<String> found = new ArrayList<>();
		fields(ours).forEach((name, value) -> {
			// The layout follows from the settings before it.
			if (!value.equals(theirs.get(name)) && (found.isEmpty() || !name.equals("layout"))) {
				found.add(name.equals("hash-seed") ? "hash-seed differs"
						: name + " is " + value + " here and " + theirs.getOrDefault(name, "not set") + " in Redis");
			}
		});
		return found.isEmpty() ? "Redis has a setting that this release does not know" : String.join("; ", found);
	}

	private static Map<String, String> fields(String description) {
		Map<String, String> fields = new LinkedHashMap<>();
		for (String field : description.split(" ", -1)) {
			int equals = field.indexOf('=');
			fields.put(field.substring(0, Math.max(0, equals)), field.substring(equals + 1));
		}
		LATER_FOLDS.forEach((fold) -> fields.putIfAbsent(fold.setting(), "false"));
		return fields;
	}

	public static byte[] digest(String algorithm, String text) {
		try {
			return MessageDigest.getInstance(algorithm).digest(text.getBytes(StandardCharsets.US_ASCII));
		}
		catch (NoSuchAlgorithmException ex) {
			throw new IllegalStateException(ex);
		}
	}

}
