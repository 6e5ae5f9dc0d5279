package dev.bloomstarter.internal.heap;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.lifecycle.RecentAdds;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.Successor;
import dev.bloomstarter.internal.support.Heap;
import org.jspecify.annotations.Nullable;

/**
 * A windowed filter without a source whose size has been changed. Time stands in for the
 * source: a filter that has taken every add for one window has every key.
 */
final class ResizingWindowBackend extends SwappingBackend {

	private final Duration window;

	private volatile @Nullable Successor successor;

	private ResizingWindowBackend(FilterSettings settings, StateMachine state, Recovery recovery, Successor successor) {
		super(settings, state, recovery, RecentAdds.gateOnly());
		this.window = recovery.restored().configured().window();
		this.successor = successor;
		tryBegin(successor.filter(), RemovalCheck.NONE);
	}

	/** Returns a back end that resizes, if that is needed and there is room for it. */
	static Optional<HeapBackend> ifNeeded(FilterSettings settings, StateMachine state, Recovery recovery) {
		RestoredFilter restored = recovery.restored();
		FilterSpec spec = restored.configured();
		if (spec.type() != BloomFilterType.WINDOWED || restored.sizingDifferences().isEmpty()) {
			return Optional.empty();
		}
		return Optional.ofNullable(restored.successor())
			.or(() -> Heap.allocate(settings.bytesFor(spec),
					() -> new Successor(settings.build(spec), settings.clock().instant())))
			.map((successor) -> new ResizingWindowBackend(settings, state, recovery, successor));
	}

	// The resize's beginning is worth a snapshot, or a run without adds would not count.
	@Override
	public synchronized long changes() {
		return super.changes() + 1;
	}

	@Override
	public void tick() {
		recorder.tick();
		Successor next = successor;
		Instant now = settings.clock().instant();
		if (next != null && now.isBefore(next.since())) {
			successor = new Successor(next.filter(), now);
		}
		else if (next != null && now.isAfter(next.since().plus(window)) && tryCommit(null)) {
			successor = null;
		}
	}

	@Override
	public synchronized @Nullable Image image() {
		Image image = super.image();
		Successor next = successor;
		if (image == null || next == null || !needsResize()) {
			return image;
		}
		return new Image(image.changes(), image.provenance(), (out) -> {
			SavedSnapshot saved = image.content().writeTo(out);
			// An add that the journal has cut may still be on its way to the successor.
			pauseWrites().close();
			next.writeTo(out);
			return saved;
		});
	}

	@Override
	String resizeOutlook() {
		return "It will have the new size after one window.";
	}

}
