package dev.bloomstarter.internal.lifecycle;

import java.util.concurrent.CompletableFuture;

import dev.bloomstarter.SourceStatus;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.support.FilterPart;
import org.jspecify.annotations.Nullable;

/** The operations that need a source, whether or not the filter has one. */
public interface Loads extends FilterPart {

	CompletableFuture<Void> rebuild();

	void suspend();

	CompletableFuture<Void> resume();

	@Nullable SourceStatus status();

	/** Returns a number that moves whenever the filter is loaded or rebuilt. */
	default long generation() {
		return 0;
	}

	/**
	 * The operations of a filter without a source.
	 *
	 * @param acceptLoss what a resume does
	 */
	record WithoutSource(FilterSettings settings, Runnable acceptLoss) implements Loads {

		public WithoutSource(FilterSettings settings) {
			this(settings, () -> {
				throw settings.needsSource("resumed");
			});
		}

		@Override
		public CompletableFuture<Void> rebuild() {
			throw settings.needsSource("rebuilt");
		}

		@Override
		public void suspend() {
			throw settings.needsSource("suspended");
		}

		@Override
		public CompletableFuture<Void> resume() {
			acceptLoss.run();
			return CompletableFuture.completedFuture(null);
		}

		@Override
		public @Nullable SourceStatus status() {
			return null;
		}

	}

}
