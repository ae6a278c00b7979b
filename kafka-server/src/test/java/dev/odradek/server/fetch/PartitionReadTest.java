package dev.odradek.server.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.log.LogStore;
import dev.odradek.server.metadata.ControllerLink;
import dev.odradek.server.metadata.LeaderAndIsr;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.replication.Assignment;
import dev.odradek.server.replication.Replicas;
import dev.odradek.server.replication.Roles;
import dev.odradek.server.replication.Visibility;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionReadTest {
    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

    private static List<Assignment> election(int leader, int epoch) {
        LeaderAndIsr state = new LeaderAndIsr(leader, epoch, List.of(leader), epoch);
        return List.of(new Assignment(ORDERS, Uuid.ZERO_UUID, state, List.of(0, 1), null, true));
    }

    @Test
    void aReadThatOutlivesItsLeadershipSendsTheReaderToTheNewLeader(@TempDir Path root) {
        BrokerConfig config =
                BrokerConfig.of(Map.of("zookeeper.connect", "localhost:2181", "log.dirs", root.toString()));
        LogStore logs = LogStore.lock(config);
        logs.load(0, "cluster");
        EventLoop loop = new EmbeddedChannel().eventLoop();
        MetadataCache metadata = new MetadataCache();
        Replicas replicas = new Replicas(metadata);
        ControllerLink controller = new ControllerLink(metadata, loop, "PLAINTEXT", 0, 1000);
        Roles.Self self = new Roles.Self(0, () -> 1, config);
        try (Roles roles = new Roles(self, replicas, logs, topics -> Map.of(), controller, loop)) {
            roles.assign(election(0, 1));
            BatchBuilder batch = new BatchBuilder(Unpooled.buffer(), Compression.NONE);
            batch.append(0, null, new byte[1]);
            replicas.require(ORDERS).append(batch.close(), false, 0);

            Reader consumer = new Reader(-1, -1, Visibility.REPLICATED, "", 12);
            Cursor cursor = new Cursor(
                    new FetchSession(0, consumer, loop, false),
                    new Cursor.Key(ORDERS.topic(), Uuid.ZERO_UUID, 0),
                    new FetchRequest.Partition().partitionMaxBytes(1000));
            PartitionRead read = new PartitionRead(
                    cursor,
                    consumer,
                    new Fetches.Sources(replicas, metadata, new NearestReplica(false, 0, metadata), Runnable::run, 1));
            assertThat(read.answer.highWatermark()).isEqualTo(1);

            roles.assign(election(1, 2));
            replicas.require(ORDERS).log().restartAt(5);
            read.readRecords(1000, true, true, false);
            assertThat(read.answer.errorCode()).isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);
        } finally {
            logs.close(1);
        }
    }
}
