package dev.bloomstarter.internal.redis;

import java.util.concurrent.CompletableFuture;

/** Sends scripts to Redis without making the caller wait. */
interface Transport extends AutoCloseable {

	/** Connects, if it is not connected. Calls need not wait for this. */
	CompletableFuture<?> connect();

	/**
	 * Runs a script on the node of its keys. Cancelling the result withdraws a call that
	 * has not left yet.
	 */
	CompletableFuture<byte[]> run(LuaScript script, byte[][] keys, byte[][] arguments);

	@Override
	void close();

}
