package dev.bloomstarter.annotation;

import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

import org.springframework.aop.framework.ProxyFactory;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;

/** Compilers copy the annotations of a redeclared generic method to its bridge method. */
class BridgeMethodTests {

	@Test
	void redeclaredRepositoryMethodActsOnceThroughEitherInterface() {
		Object repository = new ProxyFactory(Names.class,
				(MethodInterceptor) (call) -> call.getMethod().getName().equals("save")
						? Mono.just(call.getArguments()[0]) : Mono.just(1L))
			.getProxy();
		withBean(Object.class).withBean(Names.class, () -> (Names) repository).run((context) -> {
			Names names = context.getBean(Names.class);
			Repository<String> general = names;
			names.save("a").block();
			general.save("a").block();
			assertThat(keys(context).estimatedCount("a")).isEqualTo(2);
			names.delete("a").block();
			assertThat(keys(context).estimatedCount("a")).isOne();
			keys(context).add("a");
			general.delete("a").block();
			assertThat(keys(context).estimatedCount("a")).isOne();
		});
	}

	interface Repository<T> {

		<S extends T> Mono<S> save(S entity);

		Mono<Long> delete(T entity);

	}

	interface Names extends Repository<String> {

		@Override
		@BloomAdd(filter = "keys", key = "#name")
		<S extends String> Mono<S> save(S name);

		@Override
		@BloomRemove(filter = "keys", key = "#name")
		Mono<Long> delete(String name);

	}

}
