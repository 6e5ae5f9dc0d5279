package dev.bloomstarter.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.function.UnaryOperator;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.Saveable;
import dev.bloomstarter.internal.snapshot.Successor;
import dev.bloomstarter.internal.support.HeapRoom;
import org.jspecify.annotations.Nullable;

/**
 * Gives a windowed filter without a source its configured size. Time stands in for the
 * source: a filter that has taken every add for one window has every key.
 */
final class WindowResize {

	private final FilterSettings settings;

	private final FilterSpec spec;

	private final Swaps swaps;

	private final WriteGate gate;

	// The lock of the swaps guards changes of these.
	private volatile @Nullable Successor successor;

	private long begun;

	WindowResize(FilterSettings settings, FilterSpec spec, Swaps swaps, WriteGate gate) {
		this.settings = settings;
		this.spec = spec;
		this.swaps = swaps;
		this.gate = gate;
	}

	/**
	 * Begins a resize, if that is needed and there is room for it.
	 * @param restored what an earlier run has begun
	 */
	void beginIfNeeded(@Nullable Successor restored) {
		successor = null;
		if (spec.type() != BloomFilterType.WINDOWED || settings.source() != null || !swaps.needsResize()) {
			return;
		}
		Successor next = (restored != null) ? restored : HeapRoom.allocateNow(settings.bytesFor(spec),
				() -> new Successor(settings.build(spec), settings.clock().instant()));
		if (next != null && swaps.tryBegin(this, next.filter())) {
			successor = next;
			begun++;
		}
	}

	boolean isUnderWay() {
		return successor != null;
	}

	// Its beginning is worth a snapshot, or a run without adds would not count.
	long changes() {
		return begun;
	}

	void endIfDue() {
		if (!isUnderWay()) {
			return;
		}
		synchronized (swaps) {
			Successor next = successor;
			Instant now = settings.clock().instant();
			if (next != null && now.isBefore(next.since())) {
				successor = new Successor(next.filter(), now);
			}
			else if (next != null && now.isAfter(next.since().plus(spec.window()))
					&& swaps.tryCommit(this, Duration.ZERO, UnaryOperator.identity())) {
				successor = null;
				swaps.end(this);
			}
		}
	}

	/** Has the new filter's snapshot follow the serving one's, in the same file. */
	Saveable.Content withSuccessor(Saveable.Content serving) {
		Successor next = successor;
		return (next == null) ? serving : (out) -> {
			SavedSnapshot saved = serving.writeTo(out);
			// An add that the journal has cut may still be on its way to the successor.
			gate.pause().close();
			next.writeTo(out);
			return saved;
		};
	}

}
