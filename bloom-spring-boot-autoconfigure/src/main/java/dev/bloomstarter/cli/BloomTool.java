package dev.bloomstarter.cli;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.support.Secrets;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ScopeType;

/** The command-line tool, which works on snapshots without an application. */
@Command(name = "bloom", description = "Builds, asks and checks the snapshots of Bloom filters.",
		mixinStandardHelpOptions = true, scope = ScopeType.INHERIT, sortOptions = false)
public final class BloomTool {

	/** The exit status of an error. As in grep, 1 means "nothing found". */
	private static final int TROUBLE = 2;

	private static final Pattern PROPERTY = Pattern
		.compile("(?<![\\w/.-])source\\.(format|column|delimiter|comment|charset|min-count|max-bad-lines)\\b");

	private BloomTool() {
	}

	/** Runs one command, and exits with its status. */
	public static void main(String[] args) {
		// Not System.out, which would hide a full disk.
		PrintWriter out = new PrintWriter(new BufferedWriter(
				new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8)));
		System.exit(run(System.in, out, new PrintWriter(System.err, true, StandardCharsets.UTF_8), args));
	}

	static int run(InputStream in, PrintWriter out, PrintWriter err, String... args) {
		Terminal terminal = new Terminal(in, out, (message) -> err.println(inOptions(message)));
		CommandSpec tool = CommandSpec.forAnnotatedObject(new BloomTool())
			.version("bloom " + Objects.requireNonNullElse(BloomTool.class.getPackage().getImplementationVersion(),
					"(unpackaged)"));
		CommandLine commands = new CommandLine(tool).addSubcommand(new BuildCommand(terminal))
			.addSubcommand(new CheckCommand(terminal))
			.addSubcommand(new InspectCommand(terminal))
			.addSubcommand(new MergeCommand(terminal))
			.addSubcommand(new PlanCommand(terminal))
			.setCaseInsensitiveEnumValuesAllowed(true)
			// A key may begin with @.
			.setExpandAtFiles(false)
			.setOut(out)
			.setErr(err)
			.setExecutionExceptionHandler((failure, command, parsed) -> fail(describe(failure), terminal));
		try {
			int status = commands.execute(args);
			return out.checkError() ? fail("Standard output cannot be written.", terminal) : status;
		}
		catch (OutOfMemoryError ex) {
			return fail("The heap is too small. Raise it with java -Xmx.", terminal);
		}
		catch (Error ex) {
			// An uncaught error would exit with 1, which means "absent".
			return fail(Secrets.describe(ex), terminal);
		}
	}

	private static int fail(String problem, Terminal terminal) {
		terminal.report("bloom: " + problem);
		return TROUBLE;
	}

	private static String describe(Exception failure) {
		if (failure instanceof InvalidSettingException invalid) {
			String option = invalid.setting()
				.replace("source.headers", "header")
				.replace("source.", "")
				.replace("memoryBytes", "memory")
				.replaceAll("(?=[A-Z])", "-")
				.toLowerCase(Locale.ROOT);
			return "--" + option + " " + invalid.problem() + ". " + invalid.cure();
		}
		return Secrets.describe(failure);
	}

	// The library's messages name properties.
	private static String inOptions(String message) {
		return PROPERTY.matcher(message).replaceAll("--$1").replace(" Correct source.location.", "");
	}

}
