package dev.bloomstarter.scenario;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import dev.bloomstarter.store.SnapshotSlot;
import dev.bloomstarter.store.SnapshotStore;
import dev.bloomstarter.store.StoredSnapshot;

/** A store whose slots have none of the optional methods. */
public record MapStore(Map<String, byte[]> objects) implements SnapshotStore {

	@Override
	public SnapshotSlot slot(String location) {
		return new SnapshotSlot() {

			@Override
			public Optional<StoredSnapshot> read() {
				return Optional.ofNullable(objects.get(location))
					.map((bytes) -> new StoredSnapshot(new ByteArrayInputStream(bytes), OptionalLong.empty()));
			}

			@Override
			public void write(Content content) throws IOException {
				ByteArrayOutputStream out = new ByteArrayOutputStream();
				content.writeTo(out);
				objects.put(location, out.toByteArray());
			}

		};
	}

}
