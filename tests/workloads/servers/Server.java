import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.Executors;

/** A server with a pool of two threads, which is slow as its paths say, and prints its port. */
public class Server {
	static final long MS = 400;
	static final Object ledger = new Object();
	static final int[][] heap = new int[1000000][1];
	static int upstreamPort;

	static void nap() {
		try {
			Thread.sleep(MS);
		} catch (InterruptedException interrupted) {
			throw new IllegalStateException(interrupted);
		}
	}

	static void holdLedger() {
		synchronized (ledger) {
			nap();
		}
	}

	static void readLedger() {
		synchronized (ledger) {
			heap[0][0]++;
		}
	}

	static void collect() {
		for (long end = System.currentTimeMillis() + MS; System.currentTimeMillis() < end;)
			System.gc();
	}

	static void ask() throws IOException {
		try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), upstreamPort)) {
			socket.getOutputStream().write("GET /slow HTTP/1.0\r\n\r\n".getBytes());
			socket.getInputStream().readAllBytes();
		}
	}

	static void serve(HttpExchange exchange) throws IOException {
		switch (exchange.getRequestURI().getPath()) {
		case "/nap" -> nap();
		case "/hold" -> holdLedger();
		case "/ledger" -> readLedger();
		case "/collect" -> collect();
		case "/slow" -> ask();
		default -> heap[1][0]++;
		}
		exchange.sendResponseHeaders(200, 2);
		exchange.getResponseBody().write("ok".getBytes());
		exchange.close();
	}

	public static void main(String[] words) throws IOException {
		upstreamPort = Integer.parseInt(words[0]);
		System.setProperty("sun.net.httpserver.nodelay", "true");
		HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
		server.createContext("/", Server::serve);
		server.setExecutor(Executors.newFixedThreadPool(2));
		server.start();
		System.out.println(server.getAddress().getPort());
	}
}
