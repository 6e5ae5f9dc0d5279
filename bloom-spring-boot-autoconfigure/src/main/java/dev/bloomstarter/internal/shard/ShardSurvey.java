package dev.bloomstarter.internal.shard;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import dev.bloomstarter.internal.shard.ShardFormat.Shard;
import org.jspecify.annotations.Nullable;

/**
 * What the headers of all shards said.
 *
 * @param unready the shards that cannot be trusted
 * @param unfinished those, and the shards that have a next build
 * @param problem what is wrong with the first unready shard
 * @param mismatch why Redis holds another filter than this one
 * @param live whether any shard is ready or has a next build
 */
record ShardSurvey(List<Shard> unready, List<Shard> unfinished, @Nullable String problem, @Nullable String mismatch,
		boolean allMissing, boolean live, long bitsSet, long changes) {

	private static final int HEADER = 2;

	static ShardSurvey of(ShardFormat format, List<byte[]> replies) {
		List<Shard> unready = new ArrayList<>();
		List<Shard> unfinished = new ArrayList<>();
		String problem = null;
		String mismatch = null;
		boolean allMissing = true;
		boolean live = false;
		long bitsSet = 0;
		long changes = 0;
		for (Shard shard : format.shards()) {
			byte[] reply = replies.get(shard.index);
			ShardState state = ShardState.of(reply);
			boolean building = reply[1] != 'M';
			allMissing &= state == ShardState.MISSING;
			live |= state == ShardState.READY || building;
			if (state != ShardState.READY) {
				unready.add(shard);
				problem = (problem != null) ? problem : shard.key + " " + state.meaning;
			}
			if (state != ShardState.READY || building) {
				unfinished.add(shard);
			}
			if (state == ShardState.FOREIGN && mismatch == null) {
				mismatch = format.mismatch(shard, Arrays.copyOfRange(reply, HEADER, reply.length));
			}
			if (state != ShardState.FOREIGN && reply.length == HEADER + ShardFormat.HEADER_BYTES) {
				bitsSet += ByteBuffer.wrap(reply).getLong(HEADER + ShardFormat.BITS_SET_OFFSET);
				changes += ByteBuffer.wrap(reply).getLong(HEADER + ShardFormat.CHANGES_OFFSET);
			}
		}
		if (unready.size() > 1) {
			problem += " (" + unready.size() + " of " + replies.size() + " shards are not ready)";
		}
		return new ShardSurvey(unready, unfinished, problem, mismatch, allMissing, live, bitsSet, changes);
	}

}
