package dev.odradek.server.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.record.RecordBatch;
import dev.odradek.server.zk.TestZooKeeper;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadAheadTest {
    private static final int EPOCH = 2;

    @TempDir
    Path root;

    private LoneReplica lone;
    private Following following;

    @BeforeEach
    void follow() {
        lone = new LoneReplica(root.resolve("lone"));
        following = lone.follow(EPOCH);
    }

    @AfterEach
    void close() {
        lone.close();
    }

    @Test
    void aFollowerFarBehindAsksForWhatFollowsAnAnswerBeforeItAppendsIt() {
        following.append(answer(0, 1, 10));
        FetchResponse.Partition next = answer(1, 3, 10);

        assertThat(following.readsAhead(next)).isTrue();
        assertThat(following.position().fetchOffset()).isEqualTo(3);
        assertThat(following.position().lastFetchedEpoch()).isEqualTo(EPOCH);
        following.append(next);
        assertThat(following.endReadAhead()).isTrue();
    }

    @Test
    void theHighWatermarkIsNeverClaimedBeforeItIsStored() {
        following.append(answer(0, 1, 1));

        assertThat(following.readsAhead(answer(1, 3, 1))).isFalse();
        assertThat(following.readsAhead(answer(1, 3, 2))).isFalse();
        assertThat(following.readsAhead(answer(1, 3, 3))).isFalse();
        assertThat(following.position().fetchOffset()).isEqualTo(1);
    }

    @Test
    void afterARefusedAppendThePositionIsTheEndOfTheLogAgain() {
        following.append(answer(0, 1, 10));
        FetchResponse.Partition damaged = answer(1, 3, 10);
        ByteBuf bytes = BufferRecords.bytesOf(damaged.records());
        bytes.setByte(bytes.writerIndex() - 2, 1);

        assertThat(following.readsAhead(damaged)).isTrue();
        assertThatThrownBy(() -> following.append(damaged)).isInstanceOf(RefusedException.class);
        assertThat(following.endReadAhead()).isFalse();
        assertThat(following.position().fetchOffset()).isEqualTo(1);
    }

    @Test
    void aCompactedLogIsNeverAheadOfItself() {
        try (var other = new LoneReplica(root.resolve("other"), Map.of("log.cleanup.policy", "compact"))) {
            Following compacted = other.follow(EPOCH);
            compacted.append(answer(0, 1, 10));

            assertThat(compacted.readsAhead(answer(1, 3, 10))).isFalse();
        }
    }

    @Test
    void aFollowerThatNeedsSeveralFetchesEndsWithTheLeadersBytes() throws Exception {
        try (var cluster = new TwoBrokers(root, new TestZooKeeper(), List.of("a"))) {
            cluster.createTopic("behind", Map.of("min.insync.replicas", "1"));
            cluster.stopFollower();
            cluster.send("behind", 35, 900_000);
            cluster.start(1);

            Path segment = Path.of("behind-0", "00000000000000000000.log");
            TwoBrokers.patiently()
                    .untilAsserted(() -> assertThat(Files.mismatch(
                                    Path.of(cluster.directory(0, "a")).resolve(segment),
                                    Path.of(cluster.directory(1, "a")).resolve(segment)))
                            .isEqualTo(-1));
            cluster.awaitBothInSync("behind");
        }
    }

    private static FetchResponse.Partition answer(long from, long to, long highWatermark) {
        ByteBuf batches = Unpooled.buffer();
        for (long offset = from; offset < to; offset++) {
            RecordBatch batch = LoneReplica.batch();
            batch.stamp(offset, EPOCH);
            batches.writeBytes(batch.buffer());
        }
        return new FetchResponse.Partition().highWatermark(highWatermark).records(new BufferRecords(batches));
    }
}
