package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.benchmark.Comparison.Goal;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;

/**
 * A call that {@code @BloomGuard} skips, beside one through an advice that does nothing.
 */
@Warmup(iterations = 5, time = 400, timeUnit = TimeUnit.MILLISECONDS)
public class GuardBenchmark extends Timing {

	private static final String GUARD = "guard";

	private static final String EMPTY_ADVICE = "empty advice";

	private static final int PROBES = 1 << 16;

	private final Long[] absent = LongStream.range(-PROBES, 0).map(Keys::number).boxed().toArray(Long[]::new);

	private Users users;

	private int next;

	@Setup
	public void start() {
		Contenders.prepare(SetUp.Names.SOURCED);
		if (contender.equals(GUARD)) {
			// The skip alone is timed. The last release needs no proof, and has no such
			// setting.
			System.setProperty("bloom.defaults.audit.rate", "0");
			if (ClassUtils.isPresent("dev.bloomstarter.Verification", null)) {
				System.setProperty("bloom.defaults.trust-adds", "true");
			}
			ApplicationContext application = SetUp.SOURCED.start(Annotated.class, Users.class);
			new Ours(SetUp.filterOf(application)).fill(Keys.MILLION);
			users = application.getBean(Users.class);
		}
		else {
			ProxyFactory proxy = new ProxyFactory(new Users());
			proxy.addAdvice((MethodInterceptor) MethodInvocation::proceed);
			users = (Users) proxy.getProxy();
		}
	}

	// The share of calls that reach the method shows that the guard is at work.
	@Override
	public void finish() throws IOException {
		Figures.record(Figures.FALSE_POSITIVE_RATE, Stream.of(absent).filter(users::exists).count() / (double) PROBES);
		super.finish();
	}

	@Benchmark
	@Comparison(work = "guarded miss, 1M keys", goals = @Goal(of = GUARD, against = EMPTY_ADVICE, atMost = 1.5))
	public boolean miss() {
		return users.exists(absent[next++ & (PROBES - 1)]);
	}

	@ImportAutoConfiguration(BloomAnnotationAutoConfiguration.class)
	static class Annotated {

	}

	public static class Users {

		@BloomGuard(filter = "keys")
		public boolean exists(Long id) {
			return true;
		}

	}

}
