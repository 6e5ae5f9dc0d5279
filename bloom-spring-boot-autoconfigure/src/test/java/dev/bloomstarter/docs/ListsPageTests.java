package dev.bloomstarter.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import dev.bloomstarter.scenario.ToolShell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.authentication.password.CompromisedPasswordChecker;
import org.springframework.security.authentication.password.CompromisedPasswordDecision;
import org.springframework.security.authentication.password.CompromisedPasswordException;
import org.springframework.security.config.annotation.authentication.configuration.AuthenticationConfiguration;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.FileSystemUtils;

import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/** Runs the recipes of {@code docs/lists.md} as printed. */
class ListsPageTests {

	@TempDir
	Path directory;

	@Test
	void hasNoSnippetThatNothingRuns() throws IOException {
		assertThat(page().languages()).containsExactly("yaml", "java", "sh", "yaml", "java");
	}

	@Test
	void blockListedDomains() throws Exception {
		Path lists = Files.createDirectory(directory.resolve("blocklists"));
		Files.writeString(lists.resolve("ads.txt"),
				"# Ads\n::1 localhost\n0.0.0.0 ads.example\tAds2.example bücher.example  # note\n");
		ApplicationContextRunner application = page().section("Block listed domains")
			.application(directory, "DomainPolicy")
			.withPropertyValues("bloom.filters.blocked.source.follow=10ms");
		application.run((context) -> {
			assertThat(List.of("ads.example", "ADS.example.", "cdn.ads.example", "ads2.example", "BÜCHER.example",
					"xn--bcher-kva.example"))
				.allMatch((host) -> isBlocked(context, host));
			assertThat(List.of("example", "bads.example", "localhost", "note", "mal.example", "", "."))
				.noneMatch((host) -> isBlocked(context, host));
			Files.writeString(lists.resolve("malware.txt"), "||mal.example^\n");
			until(() -> isBlocked(context, "mal.example"));
		});
		FileSystemUtils.deleteRecursively(lists);
		application.run((context) -> {
			assertThat(isBlocked(context, "ads.example")).as("with the lists gone").isTrue();
			assertThat(isBlocked(context, "example.org")).isFalse();
		});
	}

	@Test
	@DisabledOnOs(OS.WINDOWS)
	void refuseBreachedPasswords() throws Exception {
		DocPage recipe = page().section("Refuse breached passwords");
		Path hashes = Files.createDirectory(directory.resolve("hashes"));
		// Of "tulip88" and "password".
		Files.writeString(hashes.resolve("28776.txt"), "CE46C72722DDF698E50697C7E6B410AD328:12\r\n");
		Files.writeString(hashes.resolve("5BAA6.txt"), "1E4C9B93F3F0682250B6CF8331B7EE68FD8:1\r\n");
		ToolShell.run(directory, recipe.code("sh"));
		ApplicationContextRunner application = recipe.application(directory.resolve("data"), "PasswordPolicy")
			.withUserConfiguration(AuthenticationConfiguration.class)
			.withBean(UserDetailsService.class,
					() -> (name) -> User.withUsername(name).password("{noop}tulip88").build())
			.withPropertyValues("bloom.filters.breached.snapshot.refresh=10ms");
		application.run((context) -> {
			assertThat(isRefused(context, "tulip88")).isTrue();
			assertThat(logsIn(context)).as("a user whose password the filter has").isTrue();
			assertThat(isRefused(context, "password")).as("under --min-count").isFalse();
			Files.writeString(hashes.resolve("5BAA6.txt"), "1E4C9B93F3F0682250B6CF8331B7EE68FD8:371\r\n");
			ToolShell.run(directory, recipe.code("sh"));
			until(() -> isRefused(context, "password"));
			assertThat(isRefused(context, "Password")).isFalse();
		});
		// Why the recipe's checker is no bean.
		application
			.withBean(CompromisedPasswordChecker.class, () -> (password) -> new CompromisedPasswordDecision(true))
			.run((context) -> assertThatExceptionOfType(CompromisedPasswordException.class)
				.isThrownBy(() -> logsIn(context)));
	}

	private static DocPage page() throws IOException {
		return DocPage.read("docs/lists.md");
	}

	private static Boolean isBlocked(ApplicationContext context, String host) {
		return ReflectionTestUtils.invokeMethod(context.getBean("DomainPolicy"), "isBlocked", host);
	}

	private static boolean isRefused(ApplicationContext context, String password) {
		try {
			ReflectionTestUtils.invokeMethod(context.getBean("PasswordPolicy"), "checkNew", password);
			return false;
		}
		catch (CompromisedPasswordException ex) {
			return true;
		}
	}

	private static boolean logsIn(ApplicationContext context) {
		return context.getBean(AuthenticationConfiguration.class)
			.getAuthenticationManager()
			.authenticate(UsernamePasswordAuthenticationToken.unauthenticated("user", "tulip88"))
			.isAuthenticated();
	}

}
