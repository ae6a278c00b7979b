package dev.odradek.server.zk;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.zookeeper.ZooDefs;

/** Stands between a client and ZooKeeper, to cut it off or to lose the reply to a write that was applied. */
public final class FaultyRelay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicBoolean loseReply = new AtomicBoolean();
    private final AtomicInteger lostReplies = new AtomicInteger();
    private final String chroot;
    private volatile boolean cut;

    FaultyRelay(int serverPort, String chroot) throws IOException {
        this.chroot = chroot;
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                if (cut) {
                    client.close();
                } else {
                    relay(client, new Socket(InetAddress.getLoopbackAddress(), serverPort));
                }
            }
        });
    }

    public String address() {
        return "127.0.0.1:" + listener.getLocalPort() + chroot;
    }

    /** The connection breaks in place of the reply to the next multi that writes. */
    public void loseNextReply() {
        loseReply.set(true);
    }

    public int lostReplies() {
        return lostReplies.get();
    }

    public void cut() throws IOException {
        cut = true;
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    public void heal() {
        cut = false;
    }

    /** After the handshake, each frame starts with its number, and a request goes on with its type. */
    private void relay(Socket client, Socket server) {
        sockets.addAll(List.of(client, server));
        AtomicInteger doomed = new AtomicInteger(Integer.MIN_VALUE);
        inBackground(() -> copy(client, server, request -> {
            if (request.getInt(4) == ZooDefs.OpCode.multi && loseReply.getAndSet(false)) {
                doomed.set(request.getInt(0));
            }
            return true;
        }));
        inBackground(() -> copy(server, client, reply -> {
            boolean lose = reply.getInt(0) == doomed.get();
            lostReplies.addAndGet(lose ? 1 : 0);
            return !lose;
        }));
    }

    private static void copy(Socket from, Socket to, Predicate<ByteBuffer> passes) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(from.getInputStream());
            for (boolean handshake = true; ; handshake = false) {
                byte[] frame = in.readNBytes(in.readInt());
                if (!handshake && !passes.test(ByteBuffer.wrap(frame))) {
                    return;
                }
                to.getOutputStream()
                        .write(ByteBuffer.allocate(4 + frame.length)
                                .putInt(frame.length)
                                .put(frame)
                                .array());
            }
        }
    }

    /** Work that ends when its socket closes. */
    public interface SocketWork {
        void run() throws IOException;
    }

    public static void inBackground(SocketWork work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // The way that all such work ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }
}
