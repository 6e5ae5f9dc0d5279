package dev.bloomstarter.memory;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A program in a JVM of its own that answers each line of its input with one line, and
 * takes signals.
 */
public final class Conversation implements AutoCloseable {

	/** Marks an answer among the lines of the log. */
	public static final String ANSWER = "=> ";

	private final Process process;

	private final BufferedReader output;

	private final BufferedWriter input;

	public Conversation(Path directory, Class<?> program, String... arguments) throws IOException {
		List<String> command = ChildJvm.command(program.getName());
		command.addAll(List.of(arguments));
		this.process = new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true).start();
		this.output = process.inputReader(StandardCharsets.UTF_8);
		this.input = process.outputWriter(StandardCharsets.UTF_8);
	}

	/** Answers this process's input. */
	public static void serve(UnaryOperator<String> answers) {
		new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines()
			.forEach((line) -> System.out.println(ANSWER + answers.apply(line)));
	}

	/** Returns the answer, or throws once the program has ended. */
	public synchronized String ask(String question) throws IOException {
		input.write(question + "\n");
		input.flush();
		for (String line = output.readLine(); line != null; line = output.readLine()) {
			if (line.startsWith(ANSWER)) {
				return line.substring(ANSWER.length());
			}
			System.out.println(process.pid() + ": " + line);
		}
		throw new EOFException("The program has ended");
	}

	public void signal(String name) throws IOException {
		assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start()
			.onExit()
			.join()
			.exitValue()).isZero();
	}

	/** As kill -9. */
	@Override
	public void close() {
		process.toHandle().destroyForcibly();
		process.onExit().join();
	}

}
