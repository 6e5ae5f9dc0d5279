package dev.bloomstarter.internal.source;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/** A source whose positions are {@link Cursor cursors}. */
public interface CursorSource extends KeySource {

	/**
	 * Takes a cursor, then reads the keys since an earlier one, unless the new one is
	 * behind that.
	 * @param from {@code null} to read nothing
	 */
	Cursor readFrom(@Nullable Cursor from, KeySink sink) throws Exception;

	/** As {@link #readFrom}, for a short read that recurs. */
	default Cursor poll(Cursor from, KeySink sink) throws Exception {
		return readFrom(from, sink);
	}

	@Override
	default String position(KeySink discard) throws Exception {
		return readFrom(null, discard).toText();
	}

	@Override
	default Result read(String from, KeySink sink) throws Exception {
		Cursor cursor = Cursor.parse(from);
		return (cursor != null) ? outcome(cursor, poll(cursor, sink)) : new PositionLost();
	}

	@Override
	default Result catchUp(String from, KeySink sink) throws Exception {
		Cursor cursor = Cursor.parse(from);
		return (cursor != null) ? outcome(cursor, readFrom(cursor, sink)) : new PositionLost();
	}

	private static Result outcome(Cursor from, Cursor next) {
		return next.isBehind(from) ? new PositionLost() : new CaughtUp(next.toText());
	}

}
