package dev.bloomstarter.internal.bean;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

import dev.bloomstarter.TemplateStatus;
import dev.bloomstarter.internal.engine.LocalFilterFactory;
import dev.bloomstarter.internal.settings.FilterIds;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.TemplateSettings;
import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.support.HeapRoom;
import dev.bloomstarter.internal.support.Interrupts;
import dev.bloomstarter.internal.support.LimitedExecutor;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

/** The filters that are made from one template, by id. */
final class FilterTemplate {

	/*
	 * Opening and deleting hold the lock of that id's entry, so they take turns for one
	 * id, and a slow disk holds up no other. An entry without a filter is removed before
	 * its lock is given up; whoever has waited for it looks again. Finding an open filter
	 * takes no lock.
	 */

	// The last saves mostly wait for the disk, which syncs several files in one go.
	private static final int STOPPING_AT_ONCE = 16;

	private final Map<String, Entry> entries = new ConcurrentHashMap<>();

	private final LongAdder refusals = new LongAdder();

	private final TemplateSettings settings;

	private final String name;

	private final Semaphore places;

	private final long bytesEach;

	private final SharedThreads threads;

	private final Executor stopping;

	// Holds the directory from start-up on, so that a second writer is met there.
	private final @Nullable StateFile claim;

	private volatile boolean running;

	private volatile boolean closed;

	FilterTemplate(TemplateSettings settings, SharedThreads threads) {
		this.settings = settings;
		name = settings.common().name();
		places = new Semaphore(settings.maxFilters());
		bytesEach = settings.bytesEach();
		this.threads = threads.limited();
		stopping = new LimitedExecutor(threads.unqueued(), STOPPING_AT_ONCE);
		SnapshotSettings snapshot = settings.common().snapshot();
		claim = (snapshot != null && snapshot.isWritten()) ? new StateFile(settings.common(), snapshot, true) : null;
		if (claim != null) {
			claim.claim();
		}
	}

	@Nullable ManagedFilter find(@Nullable String id) {
		Entry entry = (id != null) ? entries.get(id) : null;
		return (entry != null) ? entry.filter : null;
	}

	ManagedFilter getOrCreate(String id) {
		ManagedFilter open = find(id);
		return (open != null) ? open : withEntry(id, (entry) -> {
			ManagedFilter filter = Objects.requireNonNullElseGet(entry.filter, () -> open(id));
			entry.filter = filter;
			filter.runWhile(() -> running);
			return filter;
		});
	}

	private ManagedFilter open(String id) {
		if (!places.tryAcquire()) {
			throw refusal("has " + settings.maxFilters() + " filters open, which is its limit",
					"bloom.filters." + name + ".max-filters");
		}
		try (HeapRoom room = HeapRoom.reserve(bytesEach)) {
			if (room == null) {
				throw refusal("finds no room on the heap for another filter of " + bytesEach + " bytes", "-Xmx");
			}
			ManagedFilter filter = new ManagedFilter(new LocalFilterFactory(settings.byId().apply(id), threads).open(),
					threads);
			filter.awaitOpen();
			return filter;
		}
		catch (RuntimeException | Error ex) {
			places.release();
			throw ex;
		}
	}

	private IllegalStateException refusal(String problem, String limit) {
		refusals.increment();
		return new IllegalStateException(
				label() + " " + problem + ". Delete those that are no longer needed, or raise " + limit + ".");
	}

	// The store comes first: if it fails, the filter has lost nothing.
	boolean delete(String id) {
		return withEntry(id, (entry) -> {
			ManagedFilter filter = entry.filter;
			FilterSettings own = (filter != null) ? filter.parts.settings() : settings.byId().apply(id);
			SnapshotSettings snapshot = own.snapshot();
			SnapshotSettings written = (snapshot != null && snapshot.isWritten()) ? snapshot : null;
			try {
				boolean stored = written != null && deleteSnapshot(own, written, filter);
				if (filter != null) {
					entry.filter = null;
					places.release();
					filter.retire();
				}
				if (written != null) {
					new LocalFilterFactory(own, threads).deleteJournal();
				}
				return stored || filter != null;
			}
			catch (IOException ex) {
				String reason = Secrets.describe(ex);
				throw new UncheckedIOException(own.label() + " could not be deleted from "
						+ Objects.requireNonNull(written).location() + ": " + reason,
						new IOException(reason, Secrets.ifHarmless(ex)));
			}
		});
	}

	private static boolean deleteSnapshot(FilterSettings settings, SnapshotSettings snapshot,
			@Nullable ManagedFilter open) throws IOException {
		if (open != null) {
			return open.parts.saver().betweenSaves(Objects.requireNonNull(open.parts.stateFile())::delete);
		}
		StateFile closed = new StateFile(settings, snapshot);
		try {
			return closed.delete();
		}
		finally {
			closed.release();
		}
	}

	private <T> T withEntry(String id, Function<Entry, T> action) {
		FilterIds.check(name, id);
		while (true) {
			Entry entry = entries.computeIfAbsent(id, (unused) -> new Entry());
			entry.lock.lock();
			try {
				if (closed) {
					throw new IllegalStateException(label() + " has been closed with its application.");
				}
				if (entry.equals(entries.get(id))) {
					return Interrupts.setAside(() -> action.apply(entry));
				}
			}
			finally {
				if (entry.filter == null) {
					entries.remove(id, entry);
				}
				entry.lock.unlock();
			}
		}
	}

	Set<String> ids() {
		return Collections
			.unmodifiableSet(new TreeSet<>(entries.keySet().stream().filter((id) -> find(id) != null).toList()));
	}

	TemplateStatus status() {
		return TemplateReport.of(filters(), settings.maxFilters(), refusals.sum());
	}

	List<ManagedFilter> filters() {
		return entries.values().stream().map((entry) -> entry.filter).filter(Objects::nonNull).toList();
	}

	void start() {
		settings.openSource();
		setRunning(true);
	}

	void stop() {
		setRunning(false);
	}

	private void setRunning(boolean wanted) {
		running = wanted;
		filters().forEach((filter) -> filter.runWhile(() -> running));
	}

	/** Runs a step of stopping for each filter, in the background. */
	CompletableFuture<?> enqueue(Consumer<ManagedFilter> step) {
		return CompletableFuture.allOf(
				filters().stream().map((filter) -> filter.enqueue(step, stopping)).toArray(CompletableFuture[]::new));
	}

	/** Refuses new filters, closes the open ones, and then gives up the directory. */
	CompletableFuture<?> close(boolean save) {
		closed = true;
		return CompletableFuture.runAsync(() -> entries.values().forEach(Entry::awaitFilter), threads.unqueued())
			.thenCompose((idle) -> enqueue((filter) -> filter.close(save)))
			.thenRun(() -> {
				if (claim != null) {
					claim.release();
				}
			});
	}

	private String label() {
		return "Bloom filter template '" + name + "'";
	}

	private static final class Entry {

		private final ReentrantLock lock = new ReentrantLock();

		private volatile @Nullable ManagedFilter filter;

		// Waits for whoever is opening or deleting it.
		@Nullable ManagedFilter awaitFilter() {
			lock.lock();
			try {
				return filter;
			}
			finally {
				lock.unlock();
			}
		}

	}

}
