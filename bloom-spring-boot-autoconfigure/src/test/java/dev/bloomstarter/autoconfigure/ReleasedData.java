package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

import org.springframework.core.io.ClassPathResource;

import static dev.bloomstarter.autoconfigure.FilterContexts.keys;

/** What release 0.1.0 wrote. The README beside the files says how. */
final class ReleasedData {

	/** In every stored filter, and in the source of those that had one. */
	static final List<String> ROWS = keys("row ", 100);

	/** In every stored filter and in no source, so that no scan can supply them. */
	static final List<String> ONLY_STORED = keys("added ", 100);

	/** In no stored filter. */
	static final List<String> LATE = keys("late ", 100);

	private ReleasedData() {
	}

	static Path path(String name) throws IOException {
		return new ClassPathResource("release-0.1.0/" + name, ReleasedData.class).getFile().toPath();
	}

}
