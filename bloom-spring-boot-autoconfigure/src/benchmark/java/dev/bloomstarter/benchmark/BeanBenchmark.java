package dev.bloomstarter.benchmark;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;
import org.springframework.context.ConfigurableApplicationContext;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.benchmark.Comparison.Goal;

/** The lookups of {@link LookupBenchmark}, through the bean of a running application. */
@OperationsPerInvocation(Keys.MILLION)
public class BeanBenchmark extends MillionKeys {

	private static final String COUNTED = "bean";

	private static final String UNCOUNTED = "bean without call counts";

	private ConfigurableApplicationContext application;

	@Setup
	public void start() {
		application = Applications.start("bloom.filters.numbers.expected-insertions=" + Keys.MILLION,
				"bloom.metrics.count-calls=" + contender.equals(COUNTED));
		filter = switch (contender) {
			case COUNTED, UNCOUNTED -> new Ours(application.getBean("numbers", BloomFilter.class));
			default -> Contenders.empty(contender, Keys.MILLION, rate, text);
		};
		filter.fill(Keys.MILLION);
		useKeys(Keys.halfPresent(Keys.MILLION));
	}

	@TearDown
	public void stop() {
		application.close();
	}

	@Benchmark
	@Comparison(work = "long lookup through the bean, 1M keys", goals = { @Goal(of = COUNTED, speedup = 4.5),
			@Goal(of = UNCOUNTED, against = Contenders.OURS, atMost = 1.15) })
	public void lookUp(Blackhole sink) {
		Loops.lookUp(filter, numbers, sink);
	}

}
