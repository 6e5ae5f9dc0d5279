package dev.bloomstarter.annotation;

import java.util.List;
import java.util.Optional;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.server.ResponseStatusException;

import dev.bloomstarter.BloomGuardCounts;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** What the caller of a skipped method gets in place of {@code null}. */
@ExtendWith(OutputCaptureExtension.class)
class GuardedResponseTests {

	@Test
	void skippedCallAnswers404(CapturedOutput output) {
		withBean(Controller.class).run((context) -> {
			Controller controller = context.getBean(Controller.class);
			assertThat(controller.response("a", ResponseEntity.ok("row"))).isEqualTo(ResponseEntity.notFound().build());
			assertThat(controller.entity("a")).isEqualTo(ResponseEntity.notFound().build());
			keys(context).add("a");
			assertThat(controller.entity("a").getBody()).isEqualTo("row");
		});
		assertThat(output).doesNotContain("returns null");
	}

	@ParameterizedTest
	@CsvSource({ "404, 2", "200, 0", "204, 0", "403, 0", "500, 0" })
	void a404ThatIsReturnedOrThrownIsAFalsePositive(int code, long falsePositives) {
		withBean(Controller.class).run((context) -> {
			keys(context).add("a");
			Controller controller = context.getBean(Controller.class);
			HttpStatus status = HttpStatus.valueOf(code);
			assertThat(controller.response("a", ResponseEntity.status(status).body("text")).getStatusCode())
				.isEqualTo(status);
			assertThatThrownBy(() -> controller.failing("a", status)).isInstanceOf(ResponseStatusException.class);
			assertThat(context.getBean(BloomGuardCounts.class).falsePositives("keys")).isEqualTo(falsePositives);
		});
	}

	@Test
	void anEmptyValueInTheBodyIsAFalsePositive() {
		withBean(Controller.class).run((context) -> {
			keys(context).add("a");
			context.getBean(Controller.class).response("a", ResponseEntity.ok(List.of()));
			context.getBean(Controller.class).response("a", ResponseEntity.ok().build());
			assertThat(context.getBean(BloomGuardCounts.class).falsePositives("keys")).isOne();
		});
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void nullFromAMethodThatIsNotNullableWarnsOnce(boolean classProxy, CapturedOutput output) {
		withBean(Names.class).withPropertyValues("spring.aop.proxy-target-class=" + classProxy).run((context) -> {
			assertThat(output.getAll()).containsOnlyOnce("returns null")
				.contains("NameLookup.unmarked returns null", "@Nullable", "orThrow");
			assertThat(context.getBean(NameLookup.class).unmarked("a")).isNull();
			assertThat(output.getAll()).containsOnlyOnce("returns null");
		});
	}

	static class Controller {

		@BloomGuard(filter = "keys", key = "#key")
		ResponseEntity<?> response(String key, ResponseEntity<?> response) {
			return response;
		}

		@BloomGuard(filter = "keys")
		HttpEntity<String> entity(String key) {
			return new HttpEntity<>("row");
		}

		@BloomGuard(filter = "keys", key = "#key")
		Optional<String> failing(String key, HttpStatus status) {
			throw new ResponseStatusException(status);
		}

	}

	interface NameLookup {

		@BloomGuard(filter = "keys")
		String unmarked(String key);

		@BloomGuard(filter = "keys")
		@Nullable String marked(String key);

	}

	static class Names implements NameLookup {

		@Override
		public String unmarked(String key) {
			return key;
		}

		@Override
		public String marked(String key) {
			return key;
		}

	}

}
