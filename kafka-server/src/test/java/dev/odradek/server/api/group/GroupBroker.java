package dev.odradek.server.api.group;

import static dev.odradek.protocol.ErrorCode.NONE;
import static org.awaitility.Awaitility.await;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Access;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.coordinator.MemoryPartition;
import dev.odradek.server.coordinator.Scheduler;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.replication.TransactionCheck;
import dev.odradek.server.zk.ConsumerZnodes;
import dev.odradek.server.zk.TestZooKeeper;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The group handlers of one broker, over a log in memory. Requests and responses pass through their codecs. */
public final class GroupBroker implements AutoCloseable {
    /** Of the three partitions of the offsets topic, this group's is number 1, which broker 1 leads. */
    static final String GROUP = "g";

    /** Shared by all these brokers, so a test of version 0 takes a group of its own. */
    static final TestZooKeeper ZOOKEEPER = new TestZooKeeper();

    private static final ConsumerZnodes ZNODES = new ConsumerZnodes(TestZooKeeper.connect(ZOOKEEPER.config()));

    final MetadataCache metadata = new MetadataCache();
    final List<String> topicsAskedFor = new ArrayList<>();
    final GroupCoordinator coordinator;
    MemoryPartition log = new MemoryPartition(new TopicPartition(TopicNames.CONSUMER_OFFSETS, 1), 0);
    volatile TransactionCheck transactions = TransactionCheck.TRUSTING;
    private final List<ApiHandler<?, ?>> handlers;

    GroupBroker() {
        this(Map.of());
    }

    GroupBroker(Map<String, String> moreSettings) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "zookeeper.connect", "127.0.0.1:1",
                "group.initial.rebalance.delay.ms", "0",
                "group.min.session.timeout.ms", "1",
                "offset.metadata.max.bytes", "5"));
        settings.putAll(moreSettings);
        BrokerConfig config = BrokerConfig.of(settings);
        coordinator = new GroupCoordinator(config, metadata, Scheduler::onThread);
        handlers = GroupHandlers.of(
                coordinator,
                new ZooKeeperOffsets(ZNODES, metadata, Runnable::run),
                config,
                metadata,
                (id, producerId, epoch, partition) -> transactions.verify(id, producerId, epoch, partition),
                topicsAskedFor::add);
    }

    /** Partition N is led by broker N, and only brokers 0 and 1 are alive. */
    void learnTopics() {
        UpdateMetadataRequest update = new UpdateMetadataRequest();
        for (String name : List.of(TopicNames.CONSUMER_OFFSETS, "t")) {
            var topic = new UpdateMetadataRequest.Topic().topicName(name);
            for (int i = 0; i < 3; i++) {
                topic.partitionStates()
                        .add(new UpdateMetadataRequest.Partition()
                                .partitionIndex(i)
                                .leader(i));
            }
            update.topicStates().add(topic);
        }
        for (int id = 0; id < 2; id++) {
            var endpoint = new UpdateMetadataRequest.Endpoint()
                    .listener("PLAINTEXT")
                    .host("host" + id)
                    .port(9000 + id);
            update.liveBrokers().add(new UpdateMetadataRequest.Broker().id(id).endpoints(List.of(endpoint)));
        }
        metadata.update(update);
    }

    GroupBroker lead() {
        learnTopics();
        coordinator.onElected(log);
        await().pollInterval(Duration.ofMillis(2))
                .until(() -> call(new OffsetFetchRequest().groupId(GROUP), 7).errorCode() == NONE);
        return this;
    }

    /** Drops all state and builds it again from the log. */
    void failOver() {
        coordinator.onResigned(log.id());
        log = log.nextEpoch();
        lead();
    }

    <R extends Message> R call(Request<R> request, int version) {
        return send(request, version).join();
    }

    @SuppressWarnings("unchecked")
    <Q extends Request<R>, R extends Message> CompletableFuture<R> send(Q sent, int version) {
        Q request = (Q) sent.apiKey().readRequest(Messages.reader(Messages.toBytes(sent, version)), version);
        ApiHandler<Q, R> handler = (ApiHandler<Q, R>) handlers.stream()
                .filter(each -> each.api() == sent.apiKey())
                .findAny()
                .orElseThrow();
        RequestContext context = context(version);
        return CompletableFuture.completedFuture(request)
                .thenCompose(unused -> handler.handle(request, context))
                .exceptionally(failure ->
                        handler.refuse(request, RefusedException.in(failure).error(), version))
                .thenApply(response -> sent.readResponse(Messages.reader(Messages.toBytes(response, version)), version))
                .orTimeout(20, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        coordinator.close();
    }

    static OffsetCommitRequest commit(OffsetCommitRequest.Partition... partitions) {
        return new OffsetCommitRequest()
                .groupId(GROUP)
                .topics(List.of(new OffsetCommitRequest.Topic().name("t").partitions(List.of(partitions))));
    }

    static OffsetCommitRequest.Partition at(int partition, long offset) {
        return new OffsetCommitRequest.Partition().partitionIndex(partition).committedOffset(offset);
    }

    /** These handlers ask nothing of the connection but who is on it. */
    public static RequestContext context(int version) {
        Map<String, Object> facts = Map.of(
                "version",
                version,
                "clientId",
                "client",
                "clientAddress",
                InetAddress.getLoopbackAddress(),
                "access",
                Access.UNRESTRICTED,
                "listener",
                "PLAINTEXT");
        return (RequestContext) Proxy.newProxyInstance(
                RequestContext.class.getClassLoader(),
                new Class<?>[] {RequestContext.class},
                (proxy, method, arguments) -> facts.get(method.getName()));
    }
}
