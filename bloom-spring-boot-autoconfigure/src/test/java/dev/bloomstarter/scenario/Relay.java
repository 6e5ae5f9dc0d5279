package dev.bloomstarter.scenario;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A link to a server on loopback that can be cut, or fall silent. */
public final class Relay implements AutoCloseable {

	private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

	private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

	private final AtomicReference<String> loseReplyTo = new AtomicReference<>();

	private final int target;

	private volatile boolean cut;

	private volatile boolean silent;

	private volatile long delayNanos;

	public Relay(int target) throws IOException {
		this.target = target;
		background(this::accept);
	}

	public int port() {
		return listener.getLocalPort();
	}

	/** Holds each request back for that long, as a network would. */
	public void delay(Duration time) {
		delayNanos = time.toNanos();
	}

	public void cut() {
		cut = true;
		sockets.forEach(this::drop);
	}

	/** Loses what is sent, and leaves the connections open. */
	public void silence() {
		silent = true;
	}

	public void mend() {
		cut = false;
		silent = false;
	}

	/**
	 * Passes on the next command that has this text, and closes in place of its reply.
	 */
	public void loseReplyTo(String text) {
		loseReplyTo.set(text);
	}

	public boolean hasLostTheReply() {
		return loseReplyTo.get() == null;
	}

	private void accept() {
		while (!listener.isClosed()) {
			Socket client = null;
			try {
				client = listener.accept();
				join(client, new Socket(InetAddress.getLoopbackAddress(), target));
			}
			catch (IOException ex) {
				drop(client);
			}
		}
	}

	private void join(Socket client, Socket server) {
		sockets.addAll(List.of(client, server));
		AtomicBoolean doomed = new AtomicBoolean();
		background(() -> pump(client, server, (command) -> {
			LockSupport.parkNanos(delayNanos);
			String text = loseReplyTo.get();
			if (text != null && command.contains(text) && loseReplyTo.compareAndSet(text, null)) {
				doomed.set(true);
			}
			return true;
		}));
		background(() -> pump(server, client, (reply) -> !doomed.get()));
	}

	private void pump(Socket from, Socket to, Predicate<String> passes) {
		byte[] buffer = new byte[1 << 16];
		// Neither end of a connection that has lost bytes hears of the other again.
		boolean lost = false;
		try {
			to.setTcpNoDelay(true);
			int length;
			while (!cut && (length = from.getInputStream().read(buffer)) > 0
					&& passes.test(new String(buffer, 0, length, StandardCharsets.ISO_8859_1))) {
				lost |= silent;
				if (!lost) {
					to.getOutputStream().write(buffer, 0, length);
				}
			}
		}
		catch (IOException ex) {
			// Either end may close first.
		}
		drop(from);
		if (!lost) {
			drop(to);
		}
	}

	private void drop(Socket socket) {
		if (socket != null) {
			sockets.remove(socket);
			try {
				socket.close();
			}
			catch (IOException ex) {
				throw new UncheckedIOException(ex);
			}
		}
	}

	private static void background(Runnable task) {
		Thread thread = new Thread(task, "relay");
		thread.setDaemon(true);
		thread.start();
	}

	@Override
	public void close() throws IOException {
		listener.close();
		cut();
	}

}
