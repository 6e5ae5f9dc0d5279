package dev.bloomstarter.internal.support;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import dev.bloomstarter.InvalidSettingException;
import org.jspecify.annotations.Nullable;

/**
 * Room on the heap for one more filter, which leaves the application a tenth to run in.
 * It is judged by the heap's use after the last collection, and forces none.
 */
public final class HeapRoom implements AutoCloseable {

	private static final double USABLE_SHARE = 0.9;

	// Filters that have been dropped, and that the collector has yet to find. The static
	// fields are guarded by the class.
	private static final Map<Reference<?>, Long> dropped = new HashMap<>();

	private static long reservedBytes;

	// What filters have taken since the collection of that number.
	private static long takenBytes;

	private static long takenSince;

	private static int reservations;

	// What is reserved and not yet allocated.
	private long bytes;

	private HeapRoom(long bytes) {
		this.bytes = bytes;
	}

	/** Keeps room until it is closed, or returns {@code null} if there is none. */
	public static @Nullable HeapRoom reserve(long bytes) {
		return reserve(bytes, false);
	}

	/**
	 * Likewise for a load that may have waited for another's room. That comes back in
	 * pieces, while a filter needs one, so it then wants twice its size.
	 */
	public static synchronized @Nullable HeapRoom reserve(long bytes, boolean afterWaiting) {
		if (!exists(afterWaiting ? 2 * bytes : bytes)) {
			return null;
		}
		reservedBytes += bytes;
		reservations++;
		return new HeapRoom(bytes);
	}

	public static synchronized boolean exists(long bytes) {
		// Not through a queue, which hears of a collection some time after it.
		dropped.keySet().removeIf((filter) -> filter.refersTo(null));
		long droppedBytes = dropped.values().stream().mapToLong(Long::longValue).sum();
		Runtime runtime = Runtime.getRuntime();
		long limit = (long) (runtime.maxMemory() * USABLE_SHARE) - reservedBytes + droppedBytes - bytes;
		long used = runtime.totalMemory() - runtime.freeMemory();
		return used <= limit || usedAfterLastCollection().orElse(used) + taken() <= limit;
	}

	/** Returns whether room is reserved, which may be free again soon. */
	public static synchronized boolean isReserved() {
		return reservations > 0;
	}

	/** Hears that a filter of that size has been allocated. */
	public static synchronized void take(long bytes) {
		takenBytes = taken() + bytes;
	}

	/** Hears that a filter of that size is garbage now. */
	public static synchronized void drop(Object filter, long bytes) {
		dropped.put(new WeakReference<>(filter), bytes);
	}

	/** Allocates a filter that does not grow, or returns {@code null} without room. */
	public static <T> @Nullable T allocateNow(long bytes, Supplier<T> allocation) {
		try (HeapRoom room = reserve(bytes)) {
			return (room != null) ? tryAllocate(allocation) : null;
		}
	}

	/** Allocates, or returns {@code null} if the free space is not in one piece. */
	public static <T> @Nullable T tryAllocate(Supplier<T> allocation) {
		try {
			return allocation.get();
		}
		// A filter's builder reports a full heap as a size that it cannot honour.
		catch (OutOfMemoryError | InvalidSettingException ex) {
			return null;
		}
	}

	/** Hears that all of it is in use, so that the next collection will count it. */
	public void allocated() {
		synchronized (HeapRoom.class) {
			reservedBytes -= bytes;
			take(bytes);
			bytes = 0;
		}
	}

	@Override
	public void close() {
		synchronized (HeapRoom.class) {
			allocated();
			reservations--;
		}
	}

	private static long taken() {
		long now = countCollections();
		takenBytes = (now == takenSince) ? takenBytes : 0;
		takenSince = now;
		return takenBytes;
	}

	private static long countCollections() {
		return ManagementFactory.getGarbageCollectorMXBeans()
			.stream()
			.mapToLong((collector) -> collector.getCollectionCount())
			.sum();
	}

	// Not a pool's own collection usage, which a young collection does not bring up to
	// date for the old generation.
	private static Optional<Long> usedAfterLastCollection() {
		List<String> heap = ManagementFactory.getMemoryPoolMXBeans()
			.stream()
			.filter((pool) -> pool.getType() == MemoryType.HEAP)
			.map(MemoryPoolMXBean::getName)
			.toList();
		ToLongFunction<GcInfo> used = (collection) -> heap.stream()
			.map(collection.getMemoryUsageAfterGc()::get)
			.filter(Objects::nonNull)
			.mapToLong(MemoryUsage::getUsed)
			.sum();
		return ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class)
			.stream()
			.map(GarbageCollectorMXBean::getLastGcInfo)
			// The pauses of a concurrent collector report no use.
			.filter((collection) -> collection != null && used.applyAsLong(collection) > 0)
			.max(Comparator.comparingLong(GcInfo::getEndTime))
			.map(used::applyAsLong);
	}

}
