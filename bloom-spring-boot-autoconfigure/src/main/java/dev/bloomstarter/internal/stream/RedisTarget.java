package dev.bloomstarter.internal.stream;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.engine.LocalFilter;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.FoundSnapshot;
import dev.bloomstarter.internal.snapshot.RestoreReport;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.snapshot.SnapshotTarget;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/** Saves the copy into Redis, as the snapshot of its journal. */
final class RedisTarget implements SnapshotTarget {

	private final FilterSettings settings;

	private final JournalCalls calls;

	private final Exchanges exchanges;

	private final LocalFilter filter;

	private final Reloader reloader;

	// Each load from the source is worth a snapshot.
	private volatile long savedLoads;

	private volatile boolean acceptingLoss;

	RedisTarget(FilterSettings settings, JournalCalls calls, Exchanges exchanges, LocalFilter filter,
			Reloader reloader) {
		this.settings = settings;
		this.calls = calls;
		this.exchanges = exchanges;
		this.filter = filter;
		this.reloader = reloader;
	}

	/** Returns the journal's length past which a snapshot is saved. */
	static long maxBytes(FilterSettings settings, BloomFilter filter) {
		return Objects.requireNonNull(settings.journal()).maxBytesFor(filter.stats().memoryBytes());
	}

	/** Saves the copy if Redis has no snapshot, whatever the copy lacks. */
	void standIn(Saver saver) {
		acceptingLoss = true;
		try {
			saver.save();
		}
		finally {
			acceptingLoss = false;
		}
	}

	/** Returns why a save is due by that head, if one is. */
	Upload.@Nullable Purpose due(StreamHead head) {
		if (exchanges.isAttached()) {
			boolean due = savedLoads != filter.swaps().loads() || !head.hasSnapshot()
					|| head.unsavedBytes() > maxBytes(settings, filter.serving());
			return (due && isWhole()) ? Upload.Purpose.ROUTINE : null;
		}
		if (head.wantsRescue()) {
			return Upload.Purpose.RESCUE;
		}
		return (head.isSettled() && !head.hasSnapshot() && reloader.mayCreate()) ? Upload.Purpose.ACCEPT : null;
	}

	private boolean isWhole() {
		return filter.unreadyReason() == null;
	}

	@Override
	public String location() {
		return "Redis";
	}

	// The reloader's lock keeps the copy and its position together.
	@Override
	public @Nullable SavedSnapshot write(boolean evenIfUnchanged) throws IOException {
		synchronized (reloader) {
			try {
				StreamHead head = reloader.survey();
				Upload.Purpose purpose = evenIfUnchanged ? requested() : due(head);
				return (purpose != null) ? upload(head, purpose) : null;
			}
			catch (Overtaken ex) {
				return null;
			}
			catch (RedisFailure ex) {
				throw new IOException(ex.getMessage(), ex.getCause());
			}
		}
	}

	private Upload.@Nullable Purpose requested() {
		if (acceptingLoss) {
			return exchanges.isAttached() ? Upload.Purpose.REQUEST : Upload.Purpose.ACCEPT;
		}
		return (exchanges.read() && isWhole()) ? Upload.Purpose.REQUEST : null;
	}

	private SavedSnapshot upload(StreamHead head, Upload.Purpose purpose) throws IOException {
		savedLoads = filter.swaps().loads();
		Upload upload = new Upload(calls, head.version(), purpose, isWhole() ? exchanges.position() : Position.NOWHERE);
		SavedSnapshot saved = filter.serving().save(upload);
		upload.publish(saved.sizeBytes(), exchanges.reach());
		reloader.survey();
		return saved;
	}

	@Override
	public RuntimeException refusal() {
		if (acceptingLoss || (exchanges.isAttached() && isWhole())) {
			Overtaken cause = new Overtaken();
			return new UncheckedIOException(settings.label() + " cannot be saved: " + cause.getMessage(), cause);
		}
		return new IllegalStateException(settings.label() + " cannot be saved while it is not ready.");
	}

	@Override
	public SnapshotStatus status(Saver.History history) {
		StreamHead head = calls.head();
		RestoreReport restored = new RestoreReport(
				reloader.hasRestored() ? SnapshotStatus.Restore.CLEAN : SnapshotStatus.Restore.NONE, null, null,
				missingSince());
		return history.of(
				calls.key("snapshot"), restored, head.hasSnapshot()
						? new FoundSnapshot(StreamHead.instant(head.snapshotSavedAt()), head.snapshotSize()) : null,
				head.last() - head.snapshotPosition().number(), false);
	}

	private @Nullable Instant missingSince() {
		StreamHead head = calls.head();
		return (head.missingSince() != 0 && stillMissesLostAdds(head)) ? StreamHead.instant(head.missingSince()) : null;
	}

	// A source supplies such adds, and a window forgets them.
	boolean stillMissesLostAdds(StreamHead head) {
		Duration window = settings.shape().withDefaults().window();
		return settings.source() == null
				&& (window.isZero() || head.now() - head.settledAt() <= 2 * TimeUnit.MICROSECONDS.convert(window));
	}

	@Override
	public void report(Findings findings, Saver.History history) {
		String error = history.tally().error();
		if (error != null) {
			findings.degrade("Its snapshot cannot be saved to Redis, so its journal is not cut: " + error);
		}
		Instant since = missingSince();
		if (since != null) {
			findings.warn(
					"Redis may have lost data. The running instances have put back what they had, but the adds of any other since "
							+ since + " may be missing. Resume the filter to end this warning.");
		}
	}

}
