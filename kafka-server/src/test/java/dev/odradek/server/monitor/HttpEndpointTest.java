package dev.odradek.server.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.network.HostPort;
import dev.odradek.server.monitor.HttpEndpoint.Room;
import dev.odradek.server.monitor.HttpEndpoint.Route;
import dev.odradek.server.support.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpEndpointTest {
    private static final String HOST = "127.0.0.1";

    private final CompletableFuture<Boolean> slowBegan = new CompletableFuture<>();
    private final CompletableFuture<Page> slowPage = new CompletableFuture<>();
    private final Map<String, Route> routes = Map.of(
            "/quick", route(() -> Page.ok("héllo")),
            "/broken", route(() -> Page.ok(List.<String>of().iterator().next())),
            "/slow",
                    route(() -> {
                        slowBegan.complete(true);
                        return slowPage.join();
                    }));
    private final HttpEndpoint endpoint = new HttpEndpoint(new HostPort(HOST, 0), routes, Duration.ofMinutes(5));
    private final List<Socket> sockets = new ArrayList<>();

    private static Route route(Supplier<Page> page) {
        return new Route(page, Threads.pool("test", 1), new Room(1));
    }

    @AfterEach
    void close() throws IOException {
        slowPage.complete(Page.ok(""));
        endpoint.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private Socket send(HttpEndpoint to, String text) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), to.port());
        sockets.add(socket);
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    private Socket request(String methodAndPath) throws IOException {
        return send(endpoint, methodAndPath + " HTTP/1.1\r\nHost: test\r\n\r\n");
    }

    private static String answerTo(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void answersEachKindOfRequestAndCloses() throws IOException {
        assertThat(answerTo(request("GET /quick")))
                .startsWith("HTTP/1.1 200")
                .contains("content-length: 7")
                .endsWith("\r\n\r\nhéllo\n");
        assertThat(answerTo(request("GET /quick/?verbose=1"))).endsWith("héllo\n");
        assertThat(answerTo(request("HEAD /quick"))).startsWith("HTTP/1.1 200").endsWith("\r\n\r\n");
        assertThat(answerTo(request("POST /quick"))).startsWith("HTTP/1.1 405");
        assertThat(answerTo(request("GET /"))).startsWith("HTTP/1.1 404").contains("/quick\n/slow");
        assertThat(answerTo(request("GET /broken"))).startsWith("HTTP/1.1 500");
        assertThat(answerTo(send(endpoint, "hello there\r\n"))).startsWith("HTTP/1.1 400");
    }

    @Test
    void aSlowPageDelaysNoOtherAndItsOldestClientMakesWay() throws IOException {
        Socket first = request("GET /slow");
        slowBegan.join();
        Socket second = request("GET /slow");

        assertThat(answerTo(first)).isEmpty();
        assertThat(answerTo(request("GET /quick"))).startsWith("HTTP/1.1 200");
        slowPage.complete(Page.ok("at last"));
        assertThat(answerTo(second)).endsWith("at last\n");
    }

    @Test
    void silentClientsCannotKeepAHealthCheckOut() throws IOException {
        for (int i = 0; i < HttpEndpoint.MAX_CONNECTIONS; i++) {
            send(endpoint, "");
        }

        assertThat(answerTo(request("GET /quick"))).startsWith("HTTP/1.1 200");
        assertThat(answerTo(sockets.get(0))).isEmpty();
    }

    @Test
    void aSilentClientIsClosedAtTheDeadline() throws IOException {
        try (HttpEndpoint impatient = new HttpEndpoint(new HostPort(HOST, 0), routes, Duration.ofMillis(50))) {
            assertThat(answerTo(send(impatient, ""))).isEmpty();
        }
    }
}
