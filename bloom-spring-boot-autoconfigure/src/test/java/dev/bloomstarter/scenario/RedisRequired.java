package dev.bloomstarter.scenario;

import java.io.IOException;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Skips tests where Redis is not installed, unless {@code servers.required} is set.
 */
public final class RedisRequired implements ExecutionCondition {

	private static final boolean INSTALLED = isInstalled();

	@Override
	public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
		if (INSTALLED) {
			return ConditionEvaluationResult.enabled("Redis is installed");
		}
		String reason = RedisServer.PROGRAM + " is not on the PATH";
		assertThat(Boolean.getBoolean("servers.required")).withFailMessage(reason).isFalse();
		System.err.println("SKIPPED " + context.getDisplayName() + ": " + reason);
		return ConditionEvaluationResult.disabled(reason);
	}

	private static boolean isInstalled() {
		try {
			return new ProcessBuilder(RedisServer.PROGRAM, "--version").start().onExit().join().exitValue() == 0;
		}
		catch (IOException ex) {
			return false;
		}
	}

}
