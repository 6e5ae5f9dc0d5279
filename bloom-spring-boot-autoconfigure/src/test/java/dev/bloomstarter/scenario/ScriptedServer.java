package dev.bloomstarter.scenario;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** An HTTP server on loopback that sends any bytes, one for each character of a reply. */
public final class ScriptedServer implements Closeable {

	private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());

	private volatile UnaryOperator<String> replies = (request) -> reply(404, "");

	private volatile boolean hangsUp = true;

	public ScriptedServer() throws IOException {
		Thread thread = new Thread(this::serve, "scripted-server");
		thread.setDaemon(true);
		thread.start();
	}

	public static String reply(int status, String body) {
		return reply(status, body, body.length());
	}

	public static String reply(int status, String body, int promisedLength) {
		return "HTTP/1.1 " + status + " X\r\nConnection: close\r\nContent-Length: " + promisedLength + "\r\n\r\n"
				+ body;
	}

	public void answer(UnaryOperator<String> replies) {
		this.replies = replies;
	}

	public void stallAfter(String reply) {
		hangsUp = false;
		answer((request) -> reply);
	}

	public String url(String path) {
		return "http://127.0.0.1:" + listener.getLocalPort() + path;
	}

	private void serve() {
		while (!listener.isClosed()) {
			try (Socket client = listener.accept()) {
				BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
				String request = in.lines().takeWhile((line) -> !line.isEmpty()).collect(Collectors.joining("\n"));
				client.getOutputStream().write(replies.apply(request).getBytes(ISO_8859_1));
				if (!hangsUp) {
					in.read();
				}
			}
			catch (IOException ignored) {
				// The client has left, or the test has ended.
			}
		}
	}

	@Override
	public void close() throws IOException {
		listener.close();
	}

}
