package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

import dev.bloomstarter.internal.feed.Editions;
import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.list.TextFileSource.Edition;
import dev.bloomstarter.internal.source.KeySource;
import org.jspecify.annotations.Nullable;

/**
 * A list that is read again when it changes. Its fingerprint has two parts: one for its
 * place and settings, and one for its edition. So a start can tell an earlier edition,
 * which may serve for now, from another list.
 */
public final class FollowedList implements KeySource {

	private final Editions editions = new Editions();

	private final TextFileSource list;

	private final Duration interval;

	private final String identity;

	// Spares a local file a read for its checksum at every look.
	private volatile @Nullable Edition latest;

	public FollowedList(ListLocation location, ListFormat format, Duration interval) {
		list = new TextFileSource(location, format);
		this.interval = interval;
		identity = format.fingerprintOf(List.of(location.text)) + ".";
	}

	@Override
	public Duration editionInterval() {
		return interval;
	}

	@Override
	public String name() {
		return "list " + list.location.name();
	}

	@Override
	public Result read(String from, KeySink sink) throws IOException {
		return editions.check(from, version(), this::fingerprintAt);
	}

	/** Returns a text that changes with the list, or nothing if only a read can tell. */
	private Optional<String> version() throws IOException {
		List<Optional<String>> all = new ArrayList<>();
		// Folded as they come, since there may be a million.
		list.location.forEachPart(list.format, (part) -> {
			Optional<String> next = part.version();
			all.add(all.isEmpty() ? next
					: all.remove(0).flatMap((earlier) -> next.map((own) -> KeySource.fingerprintOf(earlier, own))));
		});
		return all.get(0);
	}

	@Override
	public boolean hasEdition(String fingerprint) {
		return fingerprint.startsWith(identity);
	}

	/**
	 * Returns the fingerprint of the version that the list has now, if it can be told.
	 */
	private @Nullable String fingerprintAt(String version) {
		if (!list.location.isLocal()) {
			return identity + KeySource.fingerprintOf(version + "\n");
		}
		Edition known = latest;
		if (known != null && known.version().equals(version)) {
			return known.fingerprint();
		}
		String fingerprint = fingerprint();
		latest = (fingerprint != null) ? new Edition(version, fingerprint) : known;
		return fingerprint;
	}

	@Override
	public @Nullable String fingerprint() {
		String content = list.fingerprint();
		return (content != null) ? identity + content : null;
	}

	@Override
	public String readAll(KeySink sink) throws IOException {
		Optional<String> before = versionIfAny();
		Edition read = list.readAll(sink, before.orElse(""));
		// A server may date a list anew for each request, and must still give a first
		// one.
		if ((list.location.isLocal() || latest != null) && !before.equals(versionIfAny())) {
			throw new IOException("The key file " + list.location.name() + " changed while it was read."
					+ " It is read again once it has settled.");
		}
		String fingerprint = list.location.isLocal() ? identity + read.fingerprint()
				: Objects.requireNonNull(fingerprintAt(read.version()));
		latest = new Edition(read.version(), fingerprint);
		return fingerprint;
	}

	// The read itself says better what is wrong.
	private Optional<String> versionIfAny() {
		try {
			return version();
		}
		catch (IOException ex) {
			return Optional.empty();
		}
	}

	@Override
	public List<String> warnings() {
		return Stream.concat(list.warnings().stream(), editions.warnings(this).stream()).toList();
	}

	@Override
	public long badLines() {
		return list.badLines();
	}

}
