package dev.bloomstarter.cli;

import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

import com.sun.net.httpserver.HttpServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import static org.assertj.core.api.Assertions.assertThat;

/** Runs the packaged tool, which has only some of the library's dependencies. */
class ToolJarIT {

	private static final String JAR = System.getProperty("cli.jar");

	@TempDir
	Path directory;

	@Test
	void buildsChecksAndInspects() throws Exception {
		try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(directory.resolve("owners.csv.gz")))) {
			out.write("Domain,Owner\nexample.org,\"Zoë, Inc.\"".getBytes(StandardCharsets.UTF_8));
		}
		Jvm build = run("", "build -o owners.bloom --column owner -p 1e-9 file:*.csv.gz");
		assertThat(build.status()).as(build.output()).isZero();
		Jvm check = run("Nobody\nZoë, Inc.", "check owners.bloom --format lines");
		assertThat(check.output().lines()).containsExactly("Zoë, Inc.");
		assertThat(check.status()).isZero();
		assertThat(run("", "check owners.bloom Nobody").status()).isOne();
		HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
		server.createContext("/", (exchange) -> {
			exchange.sendResponseHeaders(200, 0);
			Files.copy(directory.resolve("owners.bloom"), exchange.getResponseBody());
			exchange.close();
		});
		server.start();
		try {
			assertThat(run("", "inspect --json http://127.0.0.1:" + server.getAddress().getPort() + "/").output())
				.contains("\"expectedInsertions\":1,");
		}
		finally {
			server.stop(0);
		}
	}

	@Test
	void aHeapThatIsTooSmallIsAnErrorWithItsCure() throws Exception {
		Jvm build = run("a", "build -o large.bloom -n 100000000");
		assertThat(build.output()).contains("Raise -Xmx");
		assertThat(build.status()).isEqualTo(2);
	}

	private Jvm run(String input, String command) throws Exception {
		return Jvm.run(directory, input,
				Stream
					.concat(Stream.of("-Xmx32m", "-XX:TieredStopAtLevel=1", "-jar", JAR), Stream.of(command.split(" ")))
					.toList());
	}

}
