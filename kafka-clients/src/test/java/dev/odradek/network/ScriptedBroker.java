package dev.odradek.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.WireWriter;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsResponse;
import dev.odradek.protocol.message.InitProducerIdResponse;
import dev.odradek.protocol.message.MetadataResponse;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** A loopback server that speaks the protocol, for the moments that a real broker cannot be held at. */
public final class ScriptedBroker implements AutoCloseable {
    /** A request that waits for the test to answer it. */
    public record Call(Channel channel, RequestHeader header, Request<?> request) {
        public void answer(Message response) {
            channel.eventLoop().execute(() -> {
                WireWriter.writeResponse(channel, header, response, error -> {});
                channel.flush();
            });
        }
    }

    private final EventLoopGroup loops = Transport.eventLoops("scripted-broker", 1);
    private final Map<ApiKey, Supplier<Message>> standingAnswers = new ConcurrentHashMap<>();
    private final BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
    private final Channel listener;

    /** It starts as a cluster of one, with one partition of {@code topic}. */
    public ScriptedBroker() {
        listener = new ServerBootstrap()
                .group(loops)
                .channelFactory(Transport.serverSockets())
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new FrameDecoder(1 << 24), new Requests());
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel();
        // Without the handshake, a client on which it hangs up does not come back to ask whether it must log in.
        offerVersions(api -> api == ApiKey.SASL_HANDSHAKE ? -1 : api.maxVersion());
        always(ApiKey.METADATA, this::metadata);
        always(ApiKey.INIT_PRODUCER_ID, () -> new InitProducerIdResponse().producerId(7));
    }

    /** An address on which nothing listens. */
    public static HostPort vacatedAddress() {
        try (ScriptedBroker broker = new ScriptedBroker()) {
            return broker.address();
        }
    }

    public HostPort address() {
        var bound = (InetSocketAddress) listener.localAddress();
        return new HostPort(bound.getAddress().getHostAddress(), bound.getPort());
    }

    public void always(ApiKey api, Supplier<Message> answer) {
        standingAnswers.put(api, answer);
    }

    /** Makes {@code other} broker 1 of this one's cluster, and returns what both then answer about it. */
    public MetadataResponse joinedBy(ScriptedBroker other) {
        MetadataResponse layout = metadata();
        layout.brokers(List.of(
                layout.brokers().get(0), other.metadata().brokers().get(0).nodeId(1)));
        always(ApiKey.METADATA, () -> layout);
        other.always(ApiKey.METADATA, () -> layout);
        return layout;
    }

    /** From now on it answers nothing by itself, and keeps its sockets open. */
    public void freeze() {
        standingAnswers.clear();
    }

    /** A negative version leaves the API out. */
    public void offerVersions(ToIntFunction<ApiKey> maxVersion) {
        always(
                ApiKey.API_VERSIONS,
                () -> new ApiVersionsResponse()
                        .apiKeys(Arrays.stream(ApiKey.values())
                                .filter(api -> maxVersion.applyAsInt(api) >= 0)
                                .map(api -> new ApiVersionsResponse.ApiVersion()
                                        .apiKey(api.id())
                                        .maxVersion(maxVersion.applyAsInt(api)))
                                .toList()));
    }

    public MetadataResponse metadata() {
        var partition =
                new MetadataResponse.Partition().replicaNodes(List.of(0)).isrNodes(List.of(0));
        return new MetadataResponse()
                .controllerId(0)
                .brokers(List.of(new MetadataResponse.Broker()
                        .host(address().host())
                        .port(address().port())))
                .topics(List.of(new MetadataResponse.Topic().name("topic").partitions(List.of(partition))));
    }

    /** The next request that has no standing answer. */
    public Call next(ApiKey expected) throws InterruptedException {
        Call call = calls.poll(30, TimeUnit.SECONDS);
        assertThat(call).as("a %s request", expected).isNotNull();
        assertThat(call.header.api()).isEqualTo(expected);
        return call;
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }

    private final class Requests extends SimpleChannelInboundHandler<ByteBuf> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
            WireReader in = new WireReader(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(frame)));
            RequestHeader header = RequestHeader.read(in);
            Call call = new Call(context.channel(), header, header.api().readRequest(in, header.version()));
            Supplier<Message> answer = standingAnswers.get(header.api());
            if (answer == null) {
                calls.add(call);
            } else {
                call.answer(answer.get());
            }
        }
    }
}
