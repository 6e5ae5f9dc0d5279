package dev.bloomstarter.benchmark.http;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/**
 * A client with one kept connection, which takes as little of the processors as it can.
 */
final class Caller implements AutoCloseable {

	private final byte[] buffer = new byte[1024];

	private final Socket socket;

	Caller(int port) throws IOException {
		socket = new Socket(InetAddress.getLoopbackAddress(), port);
		socket.setTcpNoDelay(true);
	}

	/** Returns whether the row was found. Neither answer has a body. */
	boolean find(String way, String email) throws IOException {
		socket.getOutputStream()
			.write(("GET /" + way + "?email=" + email + " HTTP/1.1\r\nHost: localhost\r\n\r\n")
				.getBytes(StandardCharsets.US_ASCII));
		String head = "";
		while (!head.endsWith("\r\n\r\n")) {
			head += new String(buffer, 0, socket.getInputStream().read(buffer), StandardCharsets.US_ASCII);
		}
		if (!head.startsWith("HTTP/1.1 200") && !head.startsWith("HTTP/1.1 404")) {
			throw new IOException(head);
		}
		return head.startsWith("HTTP/1.1 200");
	}

	@Override
	public void close() throws IOException {
		socket.close();
	}

}
