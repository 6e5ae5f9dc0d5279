package dev.bloomstarter.released;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

import com.jayway.jsonpath.JsonPath;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;

/** Holds the IDE metadata against the properties of each release. */
class ReleasedPropertiesTests {

	// Each of these defaults let answers be wrong. The changelog has the upgrade steps.
	private static final Map<String, String> CORRECTED = Map.of("bloom.defaults.source.on-restore", "",
			"bloom.defaults.ignore-case", "", "bloom.defaults.ignore-accents", "",
			"bloom.defaults.ignore-trailing-spaces", "", "bloom.defaults.audit.rate", "0.01");

	@ParameterizedTest
	@ValueSource(strings = { "0.1.0", "0.2.0" })
	void everyPropertyKeepsItsNameTypeDefaultAndValues(ReleasedData release) throws Exception {
		List<String> released = Files.readAllLines(release.path("properties.txt"));
		List<String> current = describe(new File("target/classes/META-INF/spring-configuration-metadata.json"));
		assertThat(released).isNotEmpty()
			.filteredOn((line) -> !current.contains(corrected(line)))
			.as("properties that are gone or changed")
			.isEmpty();
	}

	private static String corrected(String line) {
		String newDefault = CORRECTED.get(line.substring(0, line.indexOf(' ')));
		return (newDefault != null) ? line.replaceFirst("default=.*", "default=" + newDefault) : line;
	}

	// An enum's class may move or be renamed: users write only its constants.
	static List<String> describe(File metadata) throws IOException, ClassNotFoundException {
		List<String> lines = new ArrayList<>();
		List<Map<String, Object>> properties = JsonPath.read(metadata, "$.properties[?(@.type)]");
		for (Map<String, Object> property : properties) {
			Object name = property.get("name");
			Class<?> type = Class.forName(((String) property.get("type")).replaceAll("<.*", ""));
			lines.add(name + " type=" + (type.isEnum() ? "enum" : type.getName()) + " default="
					+ property.getOrDefault("defaultValue", ""));
			if (type.isEnum()) {
				Arrays.stream(type.getEnumConstants())
					.forEach((constant) -> lines.add(name + " accepts " + ((Enum<?>) constant).name()));
			}
		}
		return lines;
	}

}
