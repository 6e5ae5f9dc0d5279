package dev.bloomstarter.internal.shard;

/** What a script found a shard to be: the first byte of its reply. */
enum ShardState {

	READY('R', "is ready"),

	BUILDING('B', "is still being built"),

	MISSING('M', "is not in Redis"),

	UNVERIFIED('U', "may lack keys after a restart, a failover or a move to another node"),

	SUSPENDED('S', "was suspended, and has not been rebuilt since"),

	FOREIGN('F', "holds something other than this filter");

	private static final ShardState[] ALL = values();

	private final char code;

	final String meaning;

	ShardState(char code, String meaning) {
		this.code = code;
		this.meaning = meaning;
	}

	static ShardState of(byte[] reply) {
		for (ShardState state : ALL) {
			if (state.code == reply[0]) {
				return state;
			}
		}
		return FOREIGN;
	}

}
