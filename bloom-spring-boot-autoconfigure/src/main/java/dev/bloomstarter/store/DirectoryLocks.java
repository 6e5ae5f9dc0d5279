package dev.bloomstarter.store;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One store's locks on directories, each held for as long as any slot has a share in it.
 */
final class DirectoryLocks {

	private static final String FILE_NAME = ".bloom-templates.lock";

	private final Map<Path, SharedLock> locks = new ConcurrentHashMap<>();

	/** Takes a share, which its holder gives up once. */
	SharedLock join(Path directory, Duration timeout) throws IOException {
		SharedLock lock = locks.computeIfAbsent(directory.toRealPath(),
				(real) -> new SharedLock(new WriterLock(real.resolve(FILE_NAME))));
		lock.join(timeout);
		return lock;
	}

	static final class SharedLock {

		private final WriterLock lock;

		private int shares;

		private SharedLock(WriterLock lock) {
			this.lock = lock;
		}

		private synchronized void join(Duration timeout) throws IOException {
			if (shares == 0) {
				lock.acquire(timeout);
			}
			else {
				lock.verify();
			}
			shares++;
		}

		void verify() throws IOException {
			lock.verify();
		}

		synchronized void leave() throws IOException {
			if (--shares == 0) {
				lock.close();
			}
		}

	}

}
