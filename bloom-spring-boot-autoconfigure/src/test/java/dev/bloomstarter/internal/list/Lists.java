package dev.bloomstarter.internal.list;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

import dev.bloomstarter.internal.source.KeySource;

import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.util.StringUtils;

/** Reads lists with settings that are written as {@code name=value}. */
public final class Lists {

	private Lists() {
	}

	static TextFileSource source(Object location, String settings) {
		return new TextFileSource(location(location), format(settings));
	}

	static ListLocation location(Object location) {
		return new ListLocation(location.toString(), Map.of(), new DefaultResourceLoader());
	}

	static ListFormat format(String settings) {
		Map<String, String> values = Stream.of(StringUtils.tokenizeToStringArray(settings, " "))
			.map((setting) -> setting.split("=", 2))
			.collect(Collectors.toMap((parts) -> parts[0], (parts) -> parts[1]));
		String kind = values.get("format");
		return ListFormat.of((kind != null) ? ListFormat.Kind.valueOf(kind.toUpperCase(Locale.ROOT)) : null,
				values.get("column"), values.get("delimiter"), values.get("comment"), StandardCharsets.UTF_8,
				!"false".equals(values.get("trim")),
				values.containsKey("min-count") ? Long.valueOf(values.get("min-count")) : null,
				values.get("max-bad-lines"));
	}

	static List<Object> keys(KeySource source) throws Exception {
		List<Object> keys = new ArrayList<>();
		source.readAll(keys::add);
		return keys;
	}

	public static byte[] gzip(byte[] content) throws IOException {
		ByteArrayOutputStream bytes = new ByteArrayOutputStream();
		try (OutputStream out = new GZIPOutputStream(bytes)) {
			out.write(content);
		}
		return bytes.toByteArray();
	}

	/** Takes names and texts in turn. */
	public static byte[] zip(String... entries) throws IOException {
		ByteArrayOutputStream bytes = new ByteArrayOutputStream();
		try (ZipOutputStream out = new ZipOutputStream(bytes)) {
			for (int i = 0; i < entries.length; i += 2) {
				out.putNextEntry(new ZipEntry(entries[i]));
				out.write(entries[i + 1].getBytes(StandardCharsets.UTF_8));
			}
		}
		return bytes.toByteArray();
	}

}
