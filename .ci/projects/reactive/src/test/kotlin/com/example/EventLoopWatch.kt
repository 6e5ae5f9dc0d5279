package com.example

import java.util.concurrent.ConcurrentLinkedQueue
import reactor.blockhound.BlockHound

/** BlockHound. It notes each blocking call instead of throwing, so that no catch can hide one. */
object EventLoopWatch {

	private val calls = ConcurrentLinkedQueue<Throwable>()

	init {
		BlockHound.builder()
			.loadIntegrations()
			// The embedded database works on its caller's thread.
			.allowBlockingCallsInside("org.h2.command.Command", "executeQuery")
			.allowBlockingCallsInside("org.h2.command.Command", "executeUpdate")
			.allowBlockingCallsInside("org.h2.engine.SessionLocal", "prepareCommand")
			.blockingMethodCallback { calls.add(Error("$it on ${Thread.currentThread().name}")) }
			.install()
	}

	fun blockingCallsDuring(work: () -> Unit): List<String> {
		calls.clear()
		work()
		return calls.map { it.stackTraceToString() }
	}
}
