package dev.odradek.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.WireWriter;
import dev.odradek.protocol.message.SaslAuthenticateRequest;
import dev.odradek.protocol.message.SaslAuthenticateResponse;
import dev.odradek.protocol.message.SaslHandshakeRequest;
import dev.odradek.protocol.message.SaslHandshakeResponse;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;

/** A socket on which a test says exactly what is sent. */
final class RawClient implements AutoCloseable {
    private final Socket socket;
    private final DataInputStream in;

    RawClient(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(60_000);
        in = new DataInputStream(socket.getInputStream());
    }

    SaslHandshakeResponse handshake(String mechanism, int version) throws IOException {
        return call(new SaslHandshakeRequest().mechanism(mechanism), version);
    }

    SaslAuthenticateResponse authenticate(String token) throws IOException {
        return call(token(token), 1);
    }

    static SaslAuthenticateRequest token(String text) {
        return new SaslAuthenticateRequest().authBytes(text.getBytes(UTF_8));
    }

    <R extends Message> R call(Request<R> request, int version) throws IOException {
        send(version, request);
        return read(request, version);
    }

    /** In one write. */
    void send(int version, Request<?>... requests) throws IOException {
        EmbeddedChannel encoder = new EmbeddedChannel();
        for (Request<?> request : requests) {
            WireWriter.writeRequest(encoder, headerOf(request, version), request);
        }
        encoder.flush();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (ByteBuf part = encoder.readOutbound(); part != null; part = encoder.readOutbound()) {
            part.readBytes(bytes, part.readableBytes()).release();
        }
        socket.getOutputStream().write(bytes.toByteArray());
    }

    <R extends Message> R read(Request<R> request, int version) throws IOException {
        WireReader reader = new WireReader(Unpooled.wrappedBuffer(readFrame()));
        headerOf(request, version).readResponseHeader(reader);
        return request.readResponse(reader, version);
    }

    void sendFrame(int announcedBytes, byte[] bytes) throws IOException {
        socket.getOutputStream()
                .write(ByteBuffer.allocate(Integer.BYTES + bytes.length)
                        .putInt(announcedBytes)
                        .put(bytes)
                        .array());
    }

    byte[] readFrame() throws IOException {
        return in.readNBytes(in.readInt());
    }

    /** Waits for the close. False if a byte comes first. */
    boolean isClosedByBroker() throws IOException {
        try {
            return in.read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    private static RequestHeader headerOf(Request<?> request, int version) {
        return new RequestHeader(request.apiKey(), version, 0, "raw");
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
