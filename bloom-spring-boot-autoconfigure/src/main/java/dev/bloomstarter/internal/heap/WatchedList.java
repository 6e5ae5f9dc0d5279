package dev.bloomstarter.internal.heap;

import java.io.IOException;
import java.util.Optional;

import dev.bloomstarter.internal.lifecycle.ChangeWatcher;
import dev.bloomstarter.internal.lifecycle.SourceLoader;
import dev.bloomstarter.internal.list.FollowedList;
import dev.bloomstarter.internal.snapshot.Saveable;
import org.jspecify.annotations.Nullable;

/** A followed list, whose every change is a rebuild that nobody is watching. */
final class WatchedList implements ChangeWatcher.Watched {

	private final FollowedList list;

	private final HeapBackend backend;

	private final SourceLoader loader;

	private boolean failed;

	private boolean editionInDoubt;

	/**
	 * Creates the link from a list to its filter.
	 * @param editionInDoubt whether the restored snapshot may be another than the one
	 * whose edition was noted, such as a backup. It then serves until the list has been
	 * read once.
	 */
	WatchedList(FollowedList list, HeapBackend backend, SourceLoader loader, boolean editionInDoubt) {
		this.editionInDoubt = editionInDoubt;
		this.list = list;
		this.backend = backend;
		this.loader = loader;
	}

	// An unready filter is being loaded already, and tried again if that fails.
	@Override
	public boolean isIdle() {
		return backend.doubt() == null && !loader.status().running();
	}

	@Override
	public Optional<String> version() throws IOException {
		return list.version();
	}

	@Override
	public boolean serves(String version) {
		if (editionInDoubt) {
			return false;
		}
		String fingerprint = list.fingerprintAt(version);
		Saveable.Image serving = backend.image();
		boolean serves = fingerprint != null && serving != null && fingerprint.equals(serving.provenance().source());
		// The good list may have been put back, which needs no load.
		if (serves && failed) {
			failed = false;
			loader.forgetFailure();
		}
		return serves;
	}

	@Override
	public void load(@Nullable String version) {
		failed = true;
		loader.rebuildUnwatched().join();
		failed = false;
		editionInDoubt = false;
	}

	@Override
	public boolean reportsFailedLoads() {
		return true;
	}

}
