package dev.bloomstarter.internal.lifecycle;

import dev.bloomstarter.internal.source.Cursor;

/** Gives a filter the keys since a cursor. */
public interface CursorRead {

	/** Returns the cursor that was taken before the keys were read. */
	Cursor from(Cursor cursor) throws Exception;

}
