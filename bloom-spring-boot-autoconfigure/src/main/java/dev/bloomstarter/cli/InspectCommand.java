package dev.bloomstarter.cli;

import java.io.IOException;
import java.util.concurrent.Callable;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Verifies a snapshot and describes it. */
@Command(name = "inspect", description = "Verifies a snapshot, and prints its settings, fill and error rate.")
final class InspectCommand implements Callable<Integer> {

	@Parameters(paramLabel = "SNAPSHOT", description = "A file or URL.")
	String snapshot = "";

	@Option(names = "--json", description = "Print one JSON object.")
	boolean json;

	private final Terminal terminal;

	InspectCommand(Terminal terminal) {
		this.terminal = terminal;
	}

	@Override
	public Integer call() throws IOException {
		SnapshotFiles.Loaded loaded = SnapshotFiles.load(snapshot);
		new Facts().addSettings(loaded.header()).addFill(loaded.filter().stats()).print(terminal.out(), json);
		return 0;
	}

}
