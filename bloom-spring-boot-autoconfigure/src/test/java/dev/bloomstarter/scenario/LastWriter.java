package dev.bloomstarter.scenario;

import org.springframework.context.SmartLifecycle;

/** A bean that writes after the filters have stopped, and before their clients do. */
public final class LastWriter implements SmartLifecycle {

	private final Runnable write;

	private volatile boolean running = true;

	public LastWriter(Runnable write) {
		this.write = write;
	}

	@Override
	public int getPhase() {
		return 1;
	}

	@Override
	public void start() {
		running = true;
	}

	@Override
	public void stop() {
		running = false;
		write.run();
	}

	@Override
	public boolean isRunning() {
		return running;
	}

}
