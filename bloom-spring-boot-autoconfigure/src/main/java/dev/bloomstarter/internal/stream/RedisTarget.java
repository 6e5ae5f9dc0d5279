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
		this.acceptingLoss = true;
		try {
			saver.save();
		}
		finally {
			this.acceptingLoss = false;
		}
	}

	/** Returns why a save is due by that head, if one is. */
	Upload.@Nullable Purpose due(StreamHead head) {
		if (this.exchanges.isAttached()) {
			boolean due = this.savedLoads != this.filter.loads() || !head.hasSnapshot()
					|| head.unsavedBytes() > maxBytes(this.settings, this.filter.serving());
			return (due && isWhole()) ? Upload.Purpose.ROUTINE : null;
		}
		if (head.wantsRescue()) {
			return Upload.Purpose.RESCUE;
		}
		return (head.isSettled() && !head.hasSnapshot() && this.reloader.mayCreate()) ? Upload.Purpose.ACCEPT : null;
	}

	private boolean isWhole() {
		return this.filter.unreadyReason() == null;
	}

	@Override
	public String location() {
		return "Redis";
	}

	// The reloader's lock keeps the copy and its position together.
	@Override
	public @Nullable SavedSnapshot write(boolean evenIfUnchanged) throws IOException {
		synchronized (this.reloader) {
			try {
				StreamHead head = this.reloader.survey();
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
		if (this.acceptingLoss) {
			return this.exchanges.isAttached() ? Upload.Purpose.REQUEST : Upload.Purpose.ACCEPT;
		}
		return (this.exchanges.read() && isWhole()) ? Upload.Purpose.REQUEST : null;
	}

	private SavedSnapshot upload(StreamHead head, Upload.Purpose purpose) throws IOException {
		this.savedLoads = this.filter.loads();
		Upload upload = new Upload(this.calls, head.version(), purpose,
				isWhole() ? this.exchanges.position() : Position.NOWHERE);
		SavedSnapshot saved = this.filter.serving().save(upload);
		upload.publish(saved.sizeBytes(), this.exchanges.reach());
		this.reloader.survey();
		return saved;
	}

	@Override
	public RuntimeException refusal() {
		if (this.acceptingLoss || (this.exchanges.isAttached() && isWhole())) {
			Overtaken cause = new Overtaken();
			return new UncheckedIOException(this.settings.label() + " cannot be saved: " + cause.getMessage(), cause);
		}
		return new IllegalStateException(this.settings.label() + " cannot be saved while it is not ready.");
	}

	@Override
	public SnapshotStatus status(Saver.History history) {
		StreamHead head = this.calls.head();
		RestoreReport restored = new RestoreReport(
				this.reloader.hasRestored() ? SnapshotStatus.Restore.CLEAN : SnapshotStatus.Restore.NONE, null, null,
				missingSince());
		return history.of(this.calls.key("snapshot"), restored,
				head.hasSnapshot() ? new FoundSnapshot(StreamHead.instant(head.snapshotSavedAt()), head.snapshotSize())
						: null,
				head.last() - head.snapshotPosition().number(), false);
	}

	// A source supplies such adds, and a window forgets them.
	private @Nullable Instant missingSince() {
		StreamHead head = this.calls.head();
		Duration window = this.settings.shape().withDefaults().window();
		boolean forgotten = !window.isZero()
				&& head.now() - head.settledAt() > 2 * TimeUnit.MICROSECONDS.convert(window);
		return (head.missingSince() == 0 || this.settings.source() != null || forgotten) ? null
				: StreamHead.instant(head.missingSince());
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
					"Redis may have lost data, and the instances have put back what they had. If one was dead or silent meanwhile, its adds since "
							+ since + " may be missing. Resume the filter to end this warning.");
		}
	}

}
