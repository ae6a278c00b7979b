package dev.odradek.server.controller;

import static dev.odradek.server.zk.FaultyRelay.inBackground;

import dev.odradek.common.TopicPartition;
import dev.odradek.network.ConnectionOptions;
import dev.odradek.network.HostPort;
import dev.odradek.network.Security;
import dev.odradek.network.Transport;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsResponse;
import dev.odradek.protocol.message.LeaderAndIsrRequest;
import dev.odradek.protocol.message.LeaderAndIsrResponse;
import dev.odradek.protocol.message.StopReplicaRequest;
import dev.odradek.protocol.message.StopReplicaResponse;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import dev.odradek.protocol.message.UpdateMetadataResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.cluster.ControlHandlers;
import dev.odradek.server.api.transaction.TransactionHandlers;
import dev.odradek.server.auth.Access;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.coordinator.Scheduler;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.ControllerLink;
import dev.odradek.server.metadata.Endpoint;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.Peers;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.transaction.MarkerRoute;
import dev.odradek.server.transaction.TransactionCoordinator;
import dev.odradek.server.zk.ProducerIdBlocks;
import dev.odradek.server.zk.Registration;
import dev.odradek.server.zk.TestZooKeeper;
import dev.odradek.server.zk.ZkClient;
import io.netty.channel.EventLoopGroup;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A broker's real control plane on a real socket. In place of replicas it notes what it was told of them. */
final class ControlNode implements AutoCloseable {
    static final EventLoopGroup LOOPS = Transport.eventLoops("control-test", 1);

    private static final String LISTENER = "PLAINTEXT";

    final int id;
    final MetadataCache metadata = new MetadataCache();
    final Map<TopicPartition, Integer> leaders = new ConcurrentHashMap<>();
    final Controller controller;
    final ControlledShutdown shutdown;

    /** Each LeaderAndIsr waits for this. */
    volatile CompletableFuture<Boolean> disk = CompletableFuture.completedFuture(true);

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ZkClient zk;
    private final ControllerLink link;
    private final List<ApiHandler<?, ?>> handlers;

    ControlNode(int id, BrokerConfig config) throws IOException {
        this.id = id;
        zk = TestZooKeeper.connect(config);
        Registration registration = new Registration(zk, lost -> {});
        link = new ControllerLink(
                metadata, LOOPS.next(), LISTENER, ConnectionOptions.of("broker-" + id, Security.NONE), 30_000);
        controller = new Controller(config, id, zk, LOOPS, Security.NONE);
        shutdown = new ControlledShutdown(config, id, registration::epoch, link);
        TopicCreator topics = new TopicCreator(config, link);
        ProducerIds producerIds =
                new ProducerIds(id, registration::epoch, link, new ProducerIdBlocks(zk), Runnable::run);
        var transactions = new TransactionCoordinator(
                config,
                metadata,
                producerIds::next,
                MarkerRoute.among(
                        new Peers(id, metadata, LISTENER, Security.NONE, LOOPS), markers -> new CompletableFuture<>()),
                Scheduler::onThread);
        handlers = new ArrayList<>(ControlHandlers.of(config, zk.clusterId(null), metadata, controller, topics));
        handlers.addAll(TransactionHandlers.of(transactions, producerIds, metadata, topics::createMissing));
        inBackground(() -> {
            while (true) {
                Socket socket = listener.accept();
                sockets.add(socket);
                inBackground(() -> serve(socket));
            }
        });
        registration.register(new BrokerInfo(id, List.of(new Endpoint(LISTENER, address(), LISTENER)), null));
    }

    HostPort address() {
        return new HostPort("127.0.0.1", listener.getLocalPort());
    }

    /** Passes the request to its handler, and both it and the response through their codecs. */
    <R extends Message> CompletableFuture<R> ask(Request<R> request, int version) {
        Request<?> decoded = request.apiKey().readRequest(Messages.reader(Messages.toBytes(request, version)), version);
        return handle(decoded, version)
                .thenApply(response ->
                        request.readResponse(Messages.reader(Messages.toBytes(response, version)), version));
    }

    @SuppressWarnings("unchecked")
    private CompletableFuture<Message> handle(Request<?> request, int version) {
        ApiHandler<Request<Message>, Message> handler = (ApiHandler<Request<Message>, Message>) handlers.stream()
                .filter(it -> it.api() == request.apiKey())
                .findFirst()
                .orElseThrow();
        RequestContext context = contextOf(version);
        return CompletableFuture.completedFuture((Request<Message>) request)
                .thenCompose(typed -> handler.handle(typed, context))
                .exceptionally(failure -> handler.refuse(
                        (Request<Message>) request, RefusedException.in(failure).error(), version));
    }

    /** These handlers need no more of a connection, and fail the test if they ask for it. */
    private static RequestContext contextOf(int version) {
        Map<String, Object> answers = Map.of(
                "version",
                version,
                "listener",
                LISTENER,
                "loop",
                LOOPS.next(),
                "access",
                Access.UNRESTRICTED,
                "isFromBroker",
                false);
        return (RequestContext) Proxy.newProxyInstance(
                RequestContext.class.getClassLoader(),
                new Class<?>[] {RequestContext.class},
                (proxy, method, arguments) -> Objects.requireNonNull(answers.get(method.getName()), method.getName()));
    }

    private void serve(Socket socket) throws IOException {
        DataInputStream frames = new DataInputStream(socket.getInputStream());
        while (true) {
            WireReader in = Messages.reader(frames.readNBytes(frames.readInt()));
            RequestHeader header = RequestHeader.read(in);
            Message response = answer(header.api().readRequest(in, header.version()), header.version());
            byte[] frame = Messages.toBytes(
                    (out, version) -> {
                        header.writeResponseHeader(out);
                        response.write(out, version);
                    },
                    header.version());
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(4 + frame.length)
                            .putInt(frame.length)
                            .put(frame)
                            .array());
        }
    }

    private Message answer(Request<?> request, int version) {
        if (request.apiKey() == ApiKey.API_VERSIONS) {
            return new ApiVersionsResponse()
                    .apiKeys(Stream.of(ApiKey.values())
                            .filter(api -> api != ApiKey.SASL_HANDSHAKE)
                            .map(api -> new ApiVersionsResponse.ApiVersion()
                                    .apiKey(api.id())
                                    .maxVersion(api.maxVersion()))
                            .toList());
        }
        if (request instanceof UpdateMetadataRequest update) {
            metadata.update(update);
            return new UpdateMetadataResponse();
        }
        if (request instanceof LeaderAndIsrRequest roles) {
            disk.join();
            roles.topicStates()
                    .forEach(topic -> topic.partitionStates()
                            .forEach(it -> leaders.put(
                                    new TopicPartition(topic.topicName(), it.partitionIndex()), it.leader())));
            return new LeaderAndIsrResponse();
        }
        if (request instanceof StopReplicaRequest stops) {
            stops.topicStates()
                    .forEach(topic -> topic.partitionStates()
                            .forEach(it -> leaders.remove(new TopicPartition(topic.topicName(), it.partitionIndex()))));
            return new StopReplicaResponse();
        }
        return handle(request, version).join();
    }

    /** As after a kill: nothing answers, and the registration is still there. */
    void unplug() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        disk.complete(true);
        controller.close();
        link.close();
        zk.close();
        unplug();
    }
}
