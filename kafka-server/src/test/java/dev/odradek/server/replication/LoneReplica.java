package dev.odradek.server.replication;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.network.ConnectionOptions;
import dev.odradek.network.HostPort;
import dev.odradek.network.Security;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.log.LogStore;
import dev.odradek.server.metadata.ControllerLink;
import dev.odradek.server.metadata.DeletedTopic;
import dev.odradek.server.metadata.LeaderAndIsr;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.TopicHistory;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.support.Pace;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Broker 0's replica of one partition, on real files and without a network. It begins as the leader in epoch 1. */
public final class LoneReplica implements AutoCloseable {
    public static final TopicPartition ORDERS = new TopicPartition("orders", 0);
    public static final Uuid TOPIC_ID = Uuid.fromString("9xDi4EXrQQKE2RcuMzM-pw");

    public final EventLoop loop = new EmbeddedChannel().eventLoop();
    public final MetadataCache metadata = new MetadataCache();
    public final Replicas replicas = new Replicas(metadata, new Metrics());

    public final Stalls stalls;

    final Roles roles;

    private final LogStore logs;

    public LoneReplica(Path root) {
        this(root, Map.of());
    }

    public LoneReplica(Path root, Map<String, String> settings) {
        Map<String, String> all =
                new HashMap<>(Map.of("zookeeper.connect", "localhost:2181", "log.dirs", root.toString()));
        all.putAll(settings);
        BrokerConfig config = BrokerConfig.of(all);
        stalls = new Stalls(config.get(BrokerKeys.REPLICA_LAG_TIME_MAX_MS));
        logs = LogStore.lock(config);
        logs.load(0, "cluster");
        ControllerLink controller =
                new ControllerLink(metadata, loop, "PLAINTEXT", ConnectionOptions.of("broker-0", Security.NONE), 1000);
        roles = new Roles(
                new Roles.Self(0, () -> 1, config, Security.NONE),
                replicas,
                stalls,
                logs,
                topics -> Map.of(),
                new NoHistory(),
                controller,
                loop);
        elect(0, 1);
    }

    public void elect(int leader, int epoch) {
        assign(ORDERS, new LeaderAndIsr(leader, epoch, List.of(leader), epoch));
    }

    /** The test plays the leader's part, so the upstream is never told of the partition. */
    Following follow(int epoch) {
        elect(1, epoch);
        BrokerConfig config = BrokerConfig.of(Map.of("zookeeper.connect", "localhost:2181"));
        Roles.Self self = new Roles.Self(0, () -> 1, config, Security.NONE);
        Upstream unused = new Upstream(loop, new HostPort("localhost", 1), self, new Pace(() -> Long.MAX_VALUE));
        return new Following(replica(), epoch, TOPIC_ID, unused, true);
    }

    /** The replicas are brokers 0 and 1. */
    public void assign(TopicPartition id, LeaderAndIsr state) {
        roles.assign(List.of(new Assignment(id, TOPIC_ID, state, List.of(), List.of(0, 1), List.of(), null, true)));
    }

    /** One record, from no producer in particular. */
    public static RecordBatch batch() {
        return oneRecord().close();
    }

    public static RecordBatch batch(long producerId, int sequence) {
        return oneRecord().close(producerId, 0, sequence);
    }

    private static BatchBuilder oneRecord() {
        BatchBuilder builder = new BatchBuilder(Unpooled.buffer(), Compression.NONE);
        builder.append(System.currentTimeMillis(), null, new byte[1]);
        return builder;
    }

    private record NoHistory() implements TopicHistory {
        @Override
        public boolean isLateId(String topic, Uuid id) {
            return false;
        }

        @Override
        public Set<DeletedTopic> deleted() {
            return Set.of();
        }

        @Override
        public long creationDateMs(String topic) {
            return 0;
        }

        @Override
        public boolean wasRewritten(String topic) {
            return false;
        }
    }

    public Replica replica() {
        return replicas.require(ORDERS);
    }

    @Override
    public void close() {
        roles.close();
        logs.close(1);
    }
}
