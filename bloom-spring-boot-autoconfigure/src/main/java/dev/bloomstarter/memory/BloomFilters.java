package dev.bloomstarter.memory;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSnapshotException;

/**
 * Builds filters and loads them from snapshots. A load reads no byte past the snapshot
 * and leaves the stream open. Every refusal is an {@link InvalidSnapshotException}.
 * <p>
 * Load only snapshots that you trust: the checksums catch accidents, not forgery.
 */
public final class BloomFilters {

	private BloomFilters() {
	}

	/** Starts a new filter. */
	public static BloomFilterBuilder builder() {
		return new BloomFilterBuilder();
	}

	/** Starts a load with limits or a clock of its own. */
	public static BloomFilterLoader loader() {
		return new BloomFilterLoader();
	}

	/** Loads a standard, scalable or windowed filter. */
	public static BloomFilter load(InputStream in) throws IOException {
		return loader().load(in);
	}

	/** As {@link #load(InputStream)}, but refuses a filter with another hash. */
	public static BloomFilter load(InputStream in, HashAlgorithm hash) throws IOException {
		return loader().hash(hash).load(in);
	}

	/** As {@link #load(InputStream)}, but checks the file's length before allocating. */
	public static BloomFilter load(Path file) throws IOException {
		try (FileChannel channel = FileChannel.open(file)) {
			return loader().length(channel.size()).load(Channels.newInputStream(channel));
		}
	}

	/** Runs {@link #load(InputStream)} on an executor. */
	public static CompletableFuture<BloomFilter> loadAsync(InputStream in, Executor executor) {
		return async(() -> load(in), executor);
	}

	/** Loads a counting filter. */
	public static CountingBloomFilter loadCounting(InputStream in) throws IOException {
		return loader().loadCounting(in);
	}

	/** As {@link #loadCounting(InputStream)}, but refuses a filter with another hash. */
	public static CountingBloomFilter loadCounting(InputStream in, HashAlgorithm hash) throws IOException {
		return loader().hash(hash).loadCounting(in);
	}

	/** As {@link #loadCounting(InputStream)}, but checks the file's length first. */
	public static CountingBloomFilter loadCounting(Path file) throws IOException {
		try (FileChannel channel = FileChannel.open(file)) {
			return loader().length(channel.size()).loadCounting(Channels.newInputStream(channel));
		}
	}

	/** Runs {@link #loadCounting(InputStream)} on an executor. */
	public static CompletableFuture<CountingBloomFilter> loadCountingAsync(InputStream in, Executor executor) {
		return async(() -> loadCounting(in), executor);
	}

	private static <T> CompletableFuture<T> async(Callable<T> load, Executor executor) {
		return CompletableFuture.supplyAsync(() -> {
			try {
				return load.call();
			}
			catch (Exception ex) {
				throw new CompletionException(ex);
			}
		}, executor);
	}

}
