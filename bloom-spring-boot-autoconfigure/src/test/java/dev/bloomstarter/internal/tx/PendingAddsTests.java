package dev.bloomstarter.internal.tx;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.LongStream;

import dev.bloomstarter.internal.core.HashRun;
import org.junit.jupiter.api.Test;

import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

class PendingAddsTests {

	private final DataSourceTransactionManager manager = new DataSourceTransactionManager(
			new DriverManagerDataSource("jdbc:h2:mem:"));

	private final PendingAdds local = PendingAdds.inOneProcess(Duration.ZERO);

	private final AtomicLong addedAgain = new AtomicLong();

	private final PendingAdds shared = PendingAdds.acrossRedis(Duration.ZERO, 256,
			(run) -> addedAgain.addAndGet(run.size()));

	@Test
	void loadWaitsForASuspendedTransactionButNotForALaterOne() {
		in(Propagation.REQUIRED, (outer) -> {
			in(Propagation.REQUIRES_NEW, (inner) -> local.note());
			BooleanSupplier beforeItsAdd = local.earlierAddsCommitted();
			local.note();
			assertThat(beforeItsAdd.getAsBoolean()).isTrue();
			in(Propagation.REQUIRES_NEW, (inner) -> local.note());
			assertThat(local.earlierAddsCommitted().getAsBoolean()).isFalse();
			assertThat(local.holdUpLoadOnThisThread()).isTrue();
		});
		assertThat(local.earlierAddsCommitted().getAsBoolean()).isTrue();
		assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
	}

	@Test
	void transactionHasEndedBeforeTheApplicationsCallbacks() {
		List<String> events = new ArrayList<>();
		in(Propagation.REQUIRED, (status) -> {
			TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
				@Override
				public void afterCommit() {
					local.note();
					events.add("committed: " + local.earlierAddsCommitted().getAsBoolean());
					events.add("actual: " + Transaction.current().isActual());
				}
			});
			local.note();
			Transaction.onThisThread().afterEnd(() -> events.add("first"));
			Transaction.onThisThread().afterEnd(() -> events.add("second"));
			assertThat(Transaction.onThisThread().isActual()).isTrue();
		});
		assertThat(events).containsExactly("first", "second", "committed: true", "actual: false");
		in(Propagation.SUPPORTS, (status) -> assertThat(Transaction.onThisThread().isActual()).isFalse());
	}

	@Test
	void keysThatAreAlwaysOldAreAddedAgainOnlyAroundTheCommit() {
		in(Propagation.REQUIRED, (status) -> {
			LongStream.range(0, 5000).forEach((hash) -> shared.note(run(hash)));
			assertThat(addedAgain).hasValue(0);
		});
		assertThat(addedAgain).hasValue(2 * 5000);
		assertThat(shared.keepsKeys()).isFalse();
	}

	@Test
	void keysThatAreYoungOrRolledBackAreNotAddedAgain() {
		PendingAdds young = PendingAdds.acrossRedis(Duration.ofHours(1), 256, (run) -> addedAgain.incrementAndGet());
		in(Propagation.REQUIRED, (status) -> young.note(run(1)));
		in(Propagation.REQUIRED, (status) -> {
			shared.note(run(1));
			status.setRollbackOnly();
		});
		assertThat(addedAgain).hasValue(0);
	}

	@Test
	void transactionWhoseOldKeysCannotBeAddedAgainRollsBack() {
		PendingAdds down = PendingAdds.acrossRedis(Duration.ZERO, 256, (run) -> {
			throw new IllegalStateException("down");
		});
		List<Work.Result> results = new ArrayList<>();
		assertThatIllegalStateException().isThrownBy(() -> in(Propagation.REQUIRED, (status) -> {
			down.note(run(1));
			Transaction.current()
				.beginWork()
				.whenSettled((result) -> CompletableFuture.completedFuture(results.add(result)))
				.join();
		})).withMessage("down");
		assertThat(results).containsExactly(Work.Result.UNDONE);
		assertThat(down.keepsKeys()).isFalse();
	}

	private static HashRun run(long hash) {
		HashRun run = new HashRun(1);
		run.add(hash, 0);
		return run;
	}

	private void in(Propagation propagation, Consumer<TransactionStatus> work) {
		TransactionTemplate template = new TransactionTemplate(manager);
		template.setPropagationBehavior(propagation.value());
		template.executeWithoutResult(work);
	}

}
