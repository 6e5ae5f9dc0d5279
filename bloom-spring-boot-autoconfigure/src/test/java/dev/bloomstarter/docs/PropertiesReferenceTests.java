package dev.bloomstarter.docs;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

import com.jayway.jsonpath.JsonPath;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

/** Keeps the docs' tables of properties in step with the IDE metadata. */
class PropertiesReferenceTests {

	private static final Pattern ROW = Pattern.compile("(?m)^\\| `([a-z.-]+)` \\| ([^|]+) \\| [^|]+ \\|$");

	@Test
	void theDocsListEveryPropertyWithItsDefault() throws IOException {
		Map<String, String> metadata = new TreeMap<>();
		List<Map<String, Object>> properties = JsonPath
			.read(new File("target/classes/META-INF/spring-configuration-metadata.json"), "$.properties");
		for (Map<String, Object> property : properties) {
			String name = (String) property.get("name");
			assertThat((String) property.get("description")).as(name).isNotBlank();
			if (name.startsWith("bloom.") && !name.equals("bloom.filters")) {
				metadata.put(name, Objects.toString(property.get("defaultValue"), "no literal default"));
			}
		}
		Map<String, String> documented = new TreeMap<>();
		ROW.matcher(Files.readString(Path.of("../docs/configuration.md"))).results().forEach((row) -> {
			String name = row.group(1).startsWith("bloom.") ? row.group(1) : "bloom.defaults." + row.group(1);
			documented.put(name,
					row.group(2).matches("`[^`]+`") ? row.group(2).replace("`", "") : "no literal default");
		});
		assertThat(documented).isEqualTo(metadata);
	}

}
