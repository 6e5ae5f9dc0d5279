package dev.bloomstarter.internal.snapshot;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.feed.Editions;
import dev.bloomstarter.internal.feed.Feed;
import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.http.HttpBody;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.store.StoredSnapshot;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** A read-only snapshot whose newer editions replace the filter. */
public final class SnapshotFeed implements Feed {

	private static final Log logger = LogFactory.getLog(SnapshotFeed.class);

	private final Editions editions = new Editions();

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	private final FilterSpec configured;

	private volatile RestoreReport serving;

	public SnapshotFeed(FilterSettings settings, SnapshotSettings snapshot, RestoredFilter restored) {
		this.settings = settings;
		this.snapshot = snapshot;
		configured = restored.configured();
		serving = restored.report();
	}

	/** Returns the snapshot's position now, or an empty text if that cannot be told. */
	public static String position(SnapshotSettings snapshot) {
		try {
			return snapshot.version().orElse("");
		}
		catch (IOException ex) {
			// The restore says better what is wrong.
			return "";
		}
	}

	@Override
	public Result read(String from, KeySink sink) throws IOException {
		return editions.check(from, snapshot.version(), (version) -> version);
	}

	@Override
	public String name() {
		return "snapshot " + snapshot.location();
	}

	@Override
	public List<String> warnings() {
		return editions.warnings(this);
	}

	public RestoreReport serving() {
		return serving;
	}

	/**
	 * Reads the snapshot and has it swapped in, or throws.
	 * @param looked the position that a look has found; empty if only a read can tell
	 * @param swap may refuse the filter by throwing
	 * @return the position of what was read
	 */
	public String load(String looked, Consumer<HashedBloomFilter> swap) throws IOException {
		try (StoredSnapshot stored = snapshot.slot().read().orElseThrow(() -> new IOException("it does not exist"))) {
			String position = HttpBody.versionOf(stored.content(), looked);
			boolean changed = !looked.isEmpty() && position.equals(looked);
			InputStream in = new BufferedInputStream(stored.content());
			SnapshotHeader header = SnapshotHeader.peek(in);
			SavedSnapshot old = serving.snapshot();
			if (old != null && !changed && header.savedAt().equals(old.startedAt())) {
				return position;
			}
			// The bean hashes keys before it knows which filter will answer.
			SnapshotRestorer.checkIdentity(header.spec(), configured, "the serving filter");
			if (old != null && header.savedAt().isBefore(old.startedAt())) {
				throw new IOException("it is of " + header.savedAt() + ", older than the one of " + old.startedAt()
						+ ". To go back to it, build it again or restart the application");
			}
			swap.accept(SnapshotRestorer.loadBeside(SnapshotRestorer.loader(settings, stored), header, in));
			serving = new RestoreReport(SnapshotStatus.Restore.READ_ONLY, SnapshotRestorer.describe(header), null,
					null);
			logger.info(settings.label() + " now serves the snapshot of " + header.savedAt());
			return position;
		}
	}

}
