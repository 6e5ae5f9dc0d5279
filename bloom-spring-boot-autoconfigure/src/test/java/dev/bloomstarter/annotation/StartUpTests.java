package dev.bloomstarter.annotation;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.Stream;

import dev.bloomstarter.InvalidSettingException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.dao.DataAccessException;
import org.springframework.http.ResponseEntity;
import org.springframework.web.context.request.async.DeferredResult;

import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

@SuppressWarnings("unused")
class StartUpTests {

	static Stream<Arguments> mistakes() {
		return Stream.of(mistake("unknown filter 'kyes'. Configure it under bloom.filters, or use one of [keys, plain]",
				new Object() {
					@BloomAdd(filter = "kyes")
					void method(String key) {
					}
				}), mistake("Set bloom.filters.plain.type to counting", new Object() {
					@BloomRemove(filter = "plain")
					void method(String key) {
					}
				}), mistake("malformed key \"#key +\"", new Object() {
					@BloomAdd(filter = "keys", key = "#key +")
					void method(String key) {
					}
				}), mistake("unknown variable #kye. Use one of the parameters [key]", new Object() {
					@BloomAdd(filter = "keys", key = "'x' + #kye.trim()")
					void method(String key) {
					}
				}), mistake("unknown variable #p1", new Object() {
					@BloomAdd(filter = "keys", key = "#p1")
					void method(String key) {
					}
				}), mistake("uses no argument", new Object() {
					@BloomAdd(filter = "keys", key = "key")
					void method(String key) {
					}
				}), mistake("has no key", new Object() {
					@BloomAdd(filter = "keys")
					void method(String key, String other) {
					}
				}), mistake("has the type Instant", new Object() {
					@BloomAdd(filter = "keys")
					void method(Instant key) {
					}
				}), mistake("nothing is returned", new Object() {
					@BloomAdd(filter = "keys", key = "#result")
					void method() {
					}
				}), mistake("the method is private", new Object() {
					@BloomAdd(filter = "keys")
					private void method(String key) {
					}
				}), mistake("return type void, which has no empty value", new Object() {
					@BloomGuard(filter = "keys")
					void method(String key) {
					}
				}), mistake("return type int, which has no empty value", new Object() {
					@BloomGuard(filter = "keys")
					int method(String key) {
						return 1;
					}
				}), mistake("return type Page, which has no empty value", new Object() {
					@BloomGuard(filter = "keys")
					Page method(String key) {
						return null;
					}
				}), mistake("return type Publisher, whose outcome comes later", new Object() {
					@BloomGuard(filter = "keys")
					Flow.Publisher<String> method(String key) {
						return null;
					}
				}), mistake("return type Stream, whose outcome comes later", new Object() {
					@BloomAdd(filter = "keys", key = "#result")
					Stream<String> method() {
						return null;
					}
				}), mistake("return type Future, whose outcome comes later", new Object() {
					@BloomRemove(filter = "keys")
					Future<Boolean> method(String key) {
						return null;
					}
				}), mistake("does not tell whether anything was deleted", new Object() {
					@BloomRemove(filter = "keys")
					String method(String key) {
						return "not found";
					}
				}), mistake("which a skipped method does not have", new Object() {
					@BloomGuard(filter = "keys", key = "#result")
					String method() {
						return "";
					}
				}), mistake("IOException, which is a checked exception that the method does not declare", new Object() {
					@BloomGuard(filter = "keys", orThrow = IOException.class)
					void method(String key) {
					}
				}), mistake("DataAccessException, which is abstract", new Object() {
					@BloomGuard(filter = "keys", orThrow = DataAccessException.class)
					void method(String key) {
					}
				}), mistake("no constructor that the guard can call. Give it one", new Object() {
					@BloomGuard(filter = "keys", orThrow = NoSuchRow.class)
					void method(long key) {
					}
				}), mistake("NoSuchRow, which has no constructor", new Object() {
					@BloomGuard(filter = "keys", orThrow = NoSuchRow.class)
					void method(String id) {
					}
				}), mistake("return type Future, whose outcome comes later", new Object() {
					@BloomGuard(filter = "keys", orThrow = IllegalStateException.class)
					Future<String> method(String key) {
						return null;
					}
				}), mistake("return type Mono<Void>, which has no empty value", new Object() {
					@BloomGuard(filter = "keys")
					Mono<Void> method(String key) {
						return null;
					}
				}), mistake("return type Mono<Flux>, whose outcome comes later", new Object() {
					@BloomAdd(filter = "keys", key = "#result")
					Mono<Flux<String>> method() {
						return null;
					}
				}), mistake("return type Mono<String>, which does not tell whether anything was deleted", new Object() {
					@BloomRemove(filter = "keys")
					Mono<String> method(String key) {
						return null;
					}
				}), mistake("\"#result\", which has the type Instant", new Object() {
					@BloomAdd(filter = "keys", key = "#result")
					Flux<Instant> method() {
						return null;
					}
				}), mistake("would skip every new key", new Object() {
					@BloomGuard(filter = "keys")
					@BloomAdd(filter = "keys")
					boolean method(String key) {
						return true;
					}
				}));
	}

	static Stream<Arguments> onceMistakes() {
		return Stream.of(mistake("uses #result", new Object() {
			@BloomOnce(filter = "keys", key = "#result")
			String method() {
				return "";
			}
		}), mistake("has many keys", new Object() {
			@BloomOnce(filter = "keys")
			void method(List<String> keys) {
			}
		}), mistake("call it for each", new Object() {
			@BloomOnce(filter = "keys", key = "#times.![epochSecond]")
			void method(List<Instant> times) {
			}
		}), mistake("return type Future, whose outcome comes later", new Object() {
			@BloomOnce(filter = "keys")
			Future<String> method(String key) {
				return null;
			}
		}), mistake("return type DeferredResult, whose outcome comes later", new Object() {
			@BloomOnce(filter = "keys")
			DeferredResult<String> method(String key) {
				return null;
			}
		}), mistake("return type ResponseEntity, whose outcome comes later", new Object() {
			@BloomOnce(filter = "keys")
			ResponseEntity<Flow.Publisher<String>> method(String key) {
				return null;
			}
		}), mistake("return type Mono<ResponseEntity>, whose outcome comes later", new Object() {
			@BloomOnce(filter = "keys")
			Mono<ResponseEntity<Flux<String>>> method(String key) {
				return null;
			}
		}), mistake("which has no empty value. Return void", new Object() {
			@BloomOnce(filter = "keys")
			int method(String key) {
				return 1;
			}
		}), mistake("Remove the @BloomAdd", new Object() {
			@BloomOnce(filter = "keys")
			@BloomAdd(filter = "keys", key = "#key")
			void method(String key) {
			}
		}), mistake("would never run", new Object() {
			@BloomOnce(filter = "keys", key = "#p0.trim()")
			@BloomGuard(filter = "keys", key = "#key.trim()")
			boolean method(String key) {
				return true;
			}
		}));
	}

	private static Arguments mistake(String message, Object bean) {
		return arguments(message, bean.getClass());
	}

	@ParameterizedTest(name = "{0}")
	@MethodSource({ "mistakes", "onceMistakes" })
	void mistakeStopsStartUpEvenInALazyBean(String message, Class<?> bean) {
		withBean(bean)
			.withInitializer(
					(context) -> context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
			.run((context) -> assertThat(context).getFailure()
				.isInstanceOf(InvalidSettingException.class)
				.hasMessageContainingAll(" on " + bean.getName() + ".method ", message));
	}

	@ParameterizedTest
	@ValueSource(classes = { NamesATemplate.class, NamesATemplatesFilter.class })
	void aTemplateIsRefusedAsOne(Class<?> bean) {
		withBean(bean).withPropertyValues("bloom.filters.seen.template=true")
			.run((context) -> assertThat(context).getFailure()
				.isInstanceOf(InvalidSettingException.class)
				.hasMessageContainingAll(bean.getName(), "names the template 'seen'", "getOrCreate(\"seen\", id)")
				.hasMessageNotContaining("unknown"));
	}

	@Test
	void mistakeBehindADeclaredInterfaceIsFound() {
		withBean(Object.class).withBean(Runnable.class, Hidden::new)
			.run((context) -> assertThat(context).getFailure().hasMessageContaining("unknown filter 'nothing'"));
	}

	static class NamesATemplate {

		@BloomAdd(filter = "seen")
		void method(String key) {
		}

	}

	static class NamesATemplatesFilter {

		@BloomOnce(filter = "seen.acme")
		void method(String key) {
		}

	}

	interface Page extends Iterable<String> {

	}

	static class NoSuchRow extends RuntimeException {

		NoSuchRow(long id) {
		}

	}

	static class Hidden implements Runnable {

		@Override
		public void run() {
		}

		@BloomAdd(filter = "nothing")
		public void add(String key) {
		}

	}

}
