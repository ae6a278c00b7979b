package dev.odradek.tests.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.protocol.message.ListOffsetsRequest;
import dev.odradek.protocol.message.ListOffsetsResponse;
import dev.odradek.protocol.message.ProduceRequest;
import dev.odradek.protocol.message.ProduceResponse;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.RecordCursor;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Server;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A plain socket to a broker, for requests that no client would send on demand. Its shorthands use partition 0. */
public final class Wire implements AutoCloseable {
    private final Socket socket;
    private final String clientId;
    private int correlationId;

    Wire(Server broker) throws IOException {
        this(broker.port(), "wire");
    }

    public Wire(int port, String clientId) throws IOException {
        this(port, clientId, Patience.LIMIT);
    }

    public Wire(int port, String clientId, Duration readTimeout) throws IOException {
        this.clientId = clientId;
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) readTimeout.toMillis());
        socket.setTcpNoDelay(true);
    }

    /** Sends now; the result reads the response. */
    public <R extends Message> Supplier<R> send(Request<R> request, int version) {
        RequestHeader header = new RequestHeader(request.apiKey(), version, correlationId++, clientId);
        writeFrame(frame(header, request));
        return () -> {
            WireReader in = readFrame();
            header.readResponseHeader(in);
            return request.readResponse(in, version);
        };
    }

    public static byte[] frame(RequestHeader header, Request<?> request) {
        Message whole = (out, version) -> {
            header.write(out);
            request.write(out, version);
        };
        return Messages.toBytes(whole, header.version());
    }

    public <R extends Message> R call(Request<R> request, int version) {
        return send(request, version).get();
    }

    public <R extends Message> R call(Request<R> request) {
        return call(request, request.apiKey().maxVersion());
    }

    void writeFrame(byte[] frame) {
        write(ByteBuffer.allocate(4 + frame.length)
                .putInt(frame.length)
                .put(frame)
                .array());
    }

    void write(byte[] bytes) {
        try {
            socket.getOutputStream().write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    WireReader readFrame() {
        try {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            return Messages.reader(in.readNBytes(in.readInt()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean hasUnreadBytes() throws IOException {
        return socket.getInputStream().available() > 0;
    }

    /** Waits for the broker's next move, and tells whether that is to close the connection. */
    public boolean getsClosed() throws IOException {
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    public static ByteBuf batch(String... values) {
        return batchFrom(-1, -1, values);
    }

    /** Each record's timestamp is its length. */
    static ByteBuf batchFrom(long producerId, int sequence, String... values) {
        ByteBuf buffer = Unpooled.buffer();
        BatchBuilder builder = new BatchBuilder(buffer, Compression.NONE);
        for (String value : values) {
            builder.append(value.length(), null, value.getBytes(UTF_8));
        }
        builder.close(producerId, producerId < 0 ? -1 : 0, sequence);
        return buffer;
    }

    public static ProduceRequest produce(String topic, int acks, ByteBuf batch) {
        var partition = new ProduceRequest.Partition().records(new BufferRecords(batch));
        return new ProduceRequest()
                .acks(acks)
                .timeoutMs(60_000)
                .topicData(List.of(new ProduceRequest.Topic().name(topic).partitionData(List.of(partition))));
    }

    public static ProduceResponse.Partition only(ProduceResponse response) {
        return response.responses().get(0).partitionResponses().get(0);
    }

    public static FetchRequest.Partition at(long offset) {
        return new FetchRequest.Partition().fetchOffset(offset).partitionMaxBytes(1 << 20);
    }

    /** By name, so for version 12 or below. It does not wait. */
    public static FetchRequest fetch(String topic, FetchRequest.Partition... positions) {
        return new FetchRequest()
                .topics(List.of(new FetchRequest.Topic().topic(topic).partitions(List.of(positions))));
    }

    FetchResponse.Partition fetchOne(FetchRequest request) {
        return only(call(request, 12));
    }

    public static FetchResponse.Partition only(FetchResponse response) {
        return response.responses().get(0).partitions().get(0);
    }

    public static List<String> valuesIn(FetchResponse.Partition fetched) {
        List<String> values = new ArrayList<>();
        for (RecordBatch batch : RecordBatch.splitAnyFormat(BufferRecords.bytesOf(fetched.records()))) {
            for (RecordCursor record = new RecordCursor().reset(batch); record.next(); ) {
                values.add(new String(record.value(), UTF_8));
            }
        }
        return values;
    }

    ListOffsetsResponse.Partition listOffsets(String topic, long timestamp, int version) {
        var asked = new ListOffsetsRequest.Topic()
                .name(topic)
                .partitions(List.of(new ListOffsetsRequest.Partition().timestamp(timestamp)));
        return call(new ListOffsetsRequest().replicaId(-1).topics(List.of(asked)), version)
                .topics()
                .get(0)
                .partitions()
                .get(0);
    }
}
