package dev.bloomstarter.internal.shard;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.redis.RedisLink.Reply;
import dev.bloomstarter.internal.shard.ShardFormat.Shard;
import dev.bloomstarter.internal.shard.Shards.Request;
import org.jspecify.annotations.Nullable;

/**
 * Adds and looks up keys. A list is cut into waves. A wave has one script call for each
 * shard that it touches, and all of them are under way together.
 */
final class KeyCalls {

	private static final int BITS_PER_WORD = 3;

	// These keep a script to a few milliseconds, and bound what one caller has in flight.
	private static final int WORDS_PER_CALL = 2048;

	private static final int WORDS_PER_WAVE = 8 * WORDS_PER_CALL;

	private final Shards shards;

	private final ShardFormat format;

	private final Layout layout;

	KeyCalls(Shards shards) {

		this.shards = shards;
		this.format = shards.format();
		this.layout = format.layout();

	}

	/**
	 * Says which keys have all their bits set.
	 * @param inNextBuild whether to look in the shards' next builds instead
	 */
	Answers lookUp(HashRun keys, boolean inNextBuild) {
		Answers answers = new Answers(keys.size());
		forEachWave(keys, (wave) -> {
			List<Reply> replies = shards.call(ShardScript.LOOKUP,
					wave.stream()
						.map((group) -> new Request(group.shard, inNextBuild ? 1 : 0, 1, wordRanges(group)))
						.toList());
			for (int i = 0; i < wave.size(); i++) {
				readWords(wave.get(i), replies.get(i).orThrow(), answers);
			}
		});
		return answers;
	}

	/** Sets the keys' bits, and says which keys lacked any. */
	Answers add(HashRun keys) {
		Answers answers = new Answers(keys.size());
		forEachWave(keys, (wave) -> {
			List<Reply> replies = shards.call(ShardScript.ADD,
					wave.stream().map((group) -> new Request(group.shard, 0, 2, bitOffsets(group))).toList());
			for (int i = 0; i < wave.size(); i++) {
				readOldBits(wave.get(i), replies.get(i).orThrow(), answers);
			}
		});
		return answers;
	}

	private void forEachWave(HashRun keys, Consumer<List<Group>> action) {
		Map<Integer, Group> wave = new HashMap<>();
		int words = 0;
		for (int index = 0; index < keys.size(); index++) {
			Probe probe = new Probe(index, keys.lower(index), keys.upper(index));
			Group group = wave.computeIfAbsent(probe.words[0] / format.shardWords(),
					(shard) -> new Group(format.shards().get(shard)));
			group.probes.add(probe);
			words += layout.rows();
			if (group.probes.size() * layout.rows() >= WORDS_PER_CALL || words >= WORDS_PER_WAVE
					|| index == keys.size() - 1) {
				action.accept(List.copyOf(wave.values()));
				wave.clear();
				words = 0;
			}
		}
	}

	private List<Integer> wordRanges(Group group) {
		List<Integer> arguments = new ArrayList<>(group.probes.size() * layout.rows() * 2);
		for (Probe probe : group.probes) {
			for (int word : probe.words) {
				arguments.add(format.byteOffset(word));
				arguments.add(format.byteOffset(word) + Long.BYTES - 1);
			}
		}
		return arguments;
	}

	private void readWords(Group group, byte[] reply, Answers answers) {
		ShardState state = answers.note(group.shard, reply);
		if (state == ShardState.MISSING) {
			return;
		}
		if (reply.length != 1 + group.probes.size() * layout.rows() * Long.BYTES) {
			throw new RedisFailure(group.shard.key + " has the wrong length");
		}
		ByteBuffer words = ByteBuffer.wrap(reply).order(ByteOrder.LITTLE_ENDIAN).position(1);
		for (Probe probe : group.probes) {
			long missing = 0;
			for (long mask : probe.masks) {
				missing |= mask & ~words.getLong();
			}
			answers.values[probe.index] = missing == 0;
		}
	}

	private List<Integer> bitOffsets(Group group) {
		List<Integer> arguments = new ArrayList<>();
		arguments.add(layout.rows() * BITS_PER_WORD);
		for (Probe probe : group.probes) {
			for (int row = 0; row < layout.rows(); row++) {
				for (long bits = probe.masks[row]; bits != 0; bits &= bits - 1) {
					arguments.add(format.bitOffset(probe.words[row], Long.numberOfTrailingZeros(bits)));
				}
			}
		}
		return arguments;
	}

	private void readOldBits(Group group, byte[] reply, Answers answers) {
		answers.note(group.shard, reply);
		boolean landed = reply.length > 1;
		answers.allLanded &= landed;
		int position = 1;
		for (Probe probe : group.probes) {
			boolean isNew = !landed;
			for (int bit = 0; landed && bit < layout.rows() * BITS_PER_WORD; bit++) {
				boolean wasClear = reply[position++] == '0';
				isNew |= wasClear;
				answers.bitsSet += wasClear ? 1 : 0;
			}
			answers.values[probe.index] = isNew;
		}
	}

	/** An answer for each key, and how far they can be trusted. */
	static final class Answers {

		final boolean[] values;

		/** What is wrong with a shard that was asked, if anything. */
		@Nullable String unreadyReason;

		/** Whether an add found a shard or a next build for every key. */
		boolean allLanded = true;

		/** How many bits an add has set. */
		long bitsSet;

		Answers(int keys) {
			this.values = new boolean[keys];
		}

		private ShardState note(Shard shard, byte[] reply) {
			ShardState state = ShardState.of(reply);
			if (state == ShardState.FOREIGN) {
				throw new RedisFailure(shard.key + " " + state.meaning);
			}
			if (state != ShardState.READY) {
				unreadyReason = shard.key + " " + state.meaning;
			}
			return state;
		}

	}

	/** Where one key's bits are. */
	private final class Probe {

		final int index;

		final int[] words = new int[layout.rows()];

		final long[] masks = new long[layout.rows()];

		Probe(int index, long lower, long upper) {
			this.index = index;
			int segment = layout.segment(lower);
			long state = lower;
			for (int row = 0; row < words.length; row++) {
				state = Layout.next(state, upper);
				words[row] = layout.word(segment, row, state);
				masks[row] = Layout.mask(state);
			}
		}

	}

	private static final class Group {

		final Shard shard;

		final List<Probe> probes = new ArrayList<>();

		Group(Shard shard) {
			this.shard = shard;
		}

	}

}
