package dev.odradek.server.replication;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.legacy.MessageSetBuilder;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowerWithoutEpochsTest {
    private static final String OLD_TAIL = "old-tail";
    private static final String UNKNOWN_EPOCH = "unknown-epoch";
    private static final String SHARED_START = "shared-start";
    private static final List<String> TOPICS = List.of(OLD_TAIL, UNKNOWN_EPOCH, SHARED_START);

    @Test
    void anUncommittedTailThatEpochsCannotVouchForIsReplaced(@TempDir Path root) throws Exception {
        try (TwoBrokers cluster = new TwoBrokers(root)) {
            for (String topic : TOPICS) {
                cluster.createTopic(topic, Map.of());
            }
            cluster.stopFollower();
            for (String topic : TOPICS) {
                cluster.send(topic, 2, 10);
            }
            var old = new MessageSetBuilder(Unpooled.buffer(), 1, Compression.NONE, false);
            Files.write(
                    segment(cluster, 1, OLD_TAIL),
                    ByteBufUtil.getBytes(old.append(0, 1000, null, new byte[1]).close()));
            Files.write(segment(cluster, 1, SHARED_START), Files.readAllBytes(segment(cluster, 0, SHARED_START)));
            Files.write(segment(cluster, 1, SHARED_START), ByteBufUtil.getBytes(entriesFrom(2, "a")), APPEND);
            RecordBatch batch = LoneReplica.batch();
            batch.stamp(0, 99);
            Files.write(segment(cluster, 1, UNKNOWN_EPOCH), ByteBufUtil.getBytes(batch.buffer()));

            cluster.start(1);
            for (String topic : TOPICS) {
                cluster.awaitBothInSync(topic);
                TwoBrokers.patiently()
                        .untilAsserted(() -> assertThat(segment(cluster, 1, topic))
                                .hasSameBinaryContentAs(segment(cluster, 0, topic)));
            }
        }
    }

    @Test
    void aTailThatTheLeaderHoldsTooIsNeverCut(@TempDir Path root) {
        try (LoneReplica lone = new LoneReplica(root)) {
            Following following = followerOf(lone, entries("a", "b", "c", "d"));
            following.log().setHighWatermark(1);
            assertThat(following.position().fetchOffset()).isEqualTo(1);

            assertThat(following.canJudgeTailBy(new FetchResponse.Partition().highWatermark(4)))
                    .isFalse();
            following.judgeTail(entriesFrom(1, "b"));
            assertThat(following.position().fetchOffset()).isEqualTo(2);
            following.judgeTail(entriesFrom(2, "c", "d", "e"));

            assertThat(following.hasUnprovenTail()).isFalse();
            assertThat(following.log().endOffset()).isEqualTo(4);
        }
    }

    @Test
    void aTailIsCutWhereItDiffersOrTheLeaderEnds(@TempDir Path root) {
        try (LoneReplica lone = new LoneReplica(root)) {
            Following following = followerOf(lone, entries("a", "b", "c"));
            following.judgeTail(entries("a", "b", "x"));
            following.judgeTail(entriesFrom(2, "x"));
            assertThat(following.log().endOffset()).isEqualTo(2);

            following = lone.follow(3);
            following.judgeTail(entries("a"));
            assertThat(following.canJudgeTailBy(new FetchResponse.Partition().highWatermark(1)))
                    .isTrue();
            following.judgeTail(Unpooled.EMPTY_BUFFER);
            assertThat(following.log().endOffset()).isEqualTo(1);
        }
    }

    @Test
    void onlyOldEntriesAreKeptOffTheEventLoop(@TempDir Path root) {
        try (LoneReplica lone = new LoneReplica(root)) {
            Following following = followerOf(lone, entries("a"));
            Unloading unloading = new Unloading();
            for (ByteBuf bytes :
                    List.of(Unpooled.EMPTY_BUFFER, LoneReplica.batch().buffer(), entries("b"))) {
                assertThat(unloading.hasOldEntries()).isFalse();
                unloading.parts.add(
                        new Unloading.Part(following, new FetchResponse.Partition().records(new BufferRecords(bytes))));
            }
            assertThat(unloading.hasOldEntries()).isTrue();
        }
    }

    private static Following followerOf(LoneReplica lone, ByteBuf entries) {
        Following following = lone.follow(2);
        following.log().appendAsFollower(entries, 2);
        return following;
    }

    private static ByteBuf entries(String... values) {
        return entriesFrom(0, values);
    }

    private static ByteBuf entriesFrom(long offset, String... values) {
        var builder = new MessageSetBuilder(Unpooled.buffer(), 1, Compression.NONE, false);
        for (int i = 0; i < values.length; i++) {
            builder.append(offset + i, 1000, null, values[i].getBytes(UTF_8));
        }
        return builder.close();
    }

    private static Path segment(TwoBrokers cluster, int broker, String topic) {
        return Stream.of("a", "b")
                .map(name -> Path.of(cluster.directory(broker, name), topic + "-0", "00000000000000000000.log"))
                .filter(Files::exists)
                .findAny()
                .orElseThrow();
    }
}
