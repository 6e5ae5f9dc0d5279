package dev.bloomstarter.cli;

import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.hash.KeyHasher;

import org.springframework.util.ReflectionUtils;

/**
 * Hashes keys and passes them on in a second thread, while the first reads more. In a
 * heap that the filter nearly fills, one thread with a string for each key is over a
 * third slower.
 */
final class KeyPipeline extends ListOptions.KeyConsumer implements AutoCloseable {

	private static final int BATCHES = 6;

	private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(2);

	private final ExecutorService adder = Executors.newSingleThreadExecutor();

	// Each future returns its batch empty, for reuse.
	private final Queue<CompletableFuture<PackedKeys>> pending = new ArrayDeque<>();

	private final KeyHasher hasher;

	private final Consumer<HashRun> target;

	private final Consumer<String> progress;

	private final long startNanos = System.nanoTime();

	private long reportedNanos = startNanos;

	private PackedKeys batch = new PackedKeys();

	private long keys;

	KeyPipeline(KeyHasher hasher, Consumer<HashRun> target, Consumer<String> progress) {
		this.hasher = hasher;
		this.target = target;
		this.progress = progress;
	}

	@Override
	public void add(String key) {
		batch.add(key);
		added();
	}

	@Override
	public void add(char[] text, int from, int to) {
		batch.add(text, from, to);
		added();
	}

	private void added() {
		keys++;
		if (batch.isFull()) {
			handOver();
			batch = (pending.size() < BATCHES) ? new PackedKeys() : awaitOldest();
			reportProgress();
		}
	}

	/** Waits until the target has every key, and returns how many there were. */
	long finish() {
		handOver();
		while (!pending.isEmpty()) {
			awaitOldest();
		}
		return keys;
	}

	private void handOver() {
		PackedKeys full = batch;
		pending.add(CompletableFuture.supplyAsync(() -> {
			full.drain(hasher, target);
			return full;
		}, adder));
	}

	private PackedKeys awaitOldest() {
		try {
			return pending.remove().join();
		}
		catch (CompletionException ex) {
			ReflectionUtils.rethrowRuntimeException(Objects.requireNonNull(ex.getCause()));
			throw ex;
		}
	}

	private void reportProgress() {
		long now = System.nanoTime();
		if (now - reportedNanos >= PROGRESS_NANOS) {
			reportedNanos = now;
			progress.accept(String.format(Locale.ROOT, "%,d keys read, %,.0f a second", keys,
					(double) keys * 1e9 / (double) (now - startNanos)));
		}
	}

	@Override
	public void close() {
		adder.shutdownNow();
	}

}
