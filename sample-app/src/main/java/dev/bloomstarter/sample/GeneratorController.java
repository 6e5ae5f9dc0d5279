package dev.bloomstarter.sample;

import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/**
 * Signs up generated addresses, then measures the filter on others that never signed up.
 */
@RestController
class GeneratorController {

	private static final int MAX_COUNT = 100_000;

	private static final int BATCH = 1_000;

	private static final int PROBES = 100_000;

	private final Accounts accounts;

	private final BloomFilter emails;

	GeneratorController(Accounts accounts, @Qualifier("emails") BloomFilter emails) {
		this.accounts = accounts;
		this.emails = emails;
	}

	@PostMapping("/signups/generated")
	Measurement generate(@RequestBody Request request) {
		Integer count = request.count();
		if (count == null || count < 1 || count > MAX_COUNT) {
			throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "count must be from 1 to " + MAX_COUNT);
		}
		// Short transactions, since each holds its entities in memory.
		for (int left = count; left > 0; left -= BATCH) {
			accounts.saveAll(newAddresses(Math.min(left, BATCH)).stream().map(Account::new).toList());
		}
		int falsePositives = 0;
		for (boolean present : emails.mightContainEach(newAddresses(PROBES))) {
			falsePositives += present ? 1 : 0;
		}
		BloomFilterStats stats = emails.stats();
		return new Measurement(count, PROBES, falsePositives, (double) falsePositives / PROBES,
				stats.estimatedFalsePositiveProbability(), stats.falsePositiveProbability(), stats.capacityUsed());
	}

	private static List<String> newAddresses(int count) {
		String batch = Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
		return IntStream.range(0, count).mapToObj((i) -> batch + "." + i + "@example.com").toList();
	}

	record Request(@Nullable Integer count) {
	}

	record Measurement(int added, int probes, int falsePositives, double measuredRate, double estimatedRate,
			double configuredRate, double capacityUsed) {
	}

}
