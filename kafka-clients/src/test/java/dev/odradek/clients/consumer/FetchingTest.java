package dev.odradek.clients.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.network.ScriptedBroker;
import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.protocol.message.MetadataResponse;
import dev.odradek.protocol.message.OffsetFetchResponse;
import dev.odradek.protocol.message.OffsetForLeaderEpochResponse;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FetchingTest extends ScriptedConsumerTest {
    private void leaderEpochIs(int epoch) {
        broker.always(ApiKey.METADATA, () -> {
            MetadataResponse layout = broker.metadata();
            layout.topics().get(0).partitions().get(0).leaderEpoch(epoch);
            return layout;
        });
    }

    private static FetchResponse answer(FetchResponse.Partition partition) {
        return new FetchResponse()
                .responses(List.of(new FetchResponse.Topic().topic("topic").partitions(List.of(partition))));
    }

    private static FetchResponse records(int leaderEpoch, String... values) {
        ByteBuf log = Unpooled.buffer();
        BatchBuilder builder = new BatchBuilder(log, Compression.NONE);
        Arrays.stream(values).forEach(value -> builder.append(0, null, value.getBytes(UTF_8)));
        builder.close().stamp(0, leaderEpoch);
        return answer(new FetchResponse.Partition().highWatermark(10).records(new BufferRecords(log)));
    }

    private static long offsetIn(ScriptedBroker.Call fetch) {
        return ((FetchRequest) fetch.request())
                .topics()
                .get(0)
                .partitions()
                .get(0)
                .fetchOffset();
    }

    private void epochEndsAt(int epoch, long endOffset) {
        var answer =
                new OffsetForLeaderEpochResponse.Partition().leaderEpoch(epoch).endOffset(endOffset);
        broker.always(
                ApiKey.OFFSET_FOR_LEADER_EPOCH,
                () -> new OffsetForLeaderEpochResponse()
                        .topics(List.of(new OffsetForLeaderEpochResponse.Topic()
                                .topic("topic")
                                .partitions(List.of(answer)))));
    }

    private void startAtZero(Map<String, ?> settings) {
        start(settings);
        consumer.assign(List.of(PARTITION));
        consumer.seek(PARTITION, 0);
    }

    @Test
    void goesBackToWhereANewLeadersLogDiverges() {
        leaderEpochIs(3);
        startAtZero(Map.of());
        pollUntilAsked(broker, ApiKey.FETCH).answer(records(3, "a", "b", "c"));
        var fenced = pollUntilAsked(broker, ApiKey.FETCH);
        FetchResponse deposed = answer(new FetchResponse.Partition().errorCode(ErrorCode.FENCED_LEADER_EPOCH));
        epochEndsAt(3, 1);
        leaderEpochIs(4);
        broker.always(ApiKey.FETCH, () -> deposed);
        fenced.answer(deposed);

        pollUntil(() -> !values.isEmpty() && consumer.position(PARTITION) < 3);

        assertThat(values).containsExactly("a", "b", "c");
        assertThat(consumer.position(PARTITION)).isOne();
    }

    @Test
    void reportsThatACommittedOffsetWasTruncatedAwayIfItMayNotReset() {
        leaderEpochIs(4);
        commitIs(new OffsetFetchResponse.Partition().committedOffset(9).committedLeaderEpoch(2));
        start(Map.of("group.id", "g", "auto.offset.reset", "none", "enable.auto.commit", false));
        consumer.assign(List.of(PARTITION));

        epochEndsAt(2, 7);

        assertThatThrownBy(() -> pollUntil(() -> false))
                .isInstanceOfSatisfying(
                        LogTruncationException.class,
                        e -> assertThat(e.divergentOffsets())
                                .isEqualTo(Map.of(PARTITION, new OffsetAndMetadata(7, Optional.of(2), ""))));
    }

    @Test
    void readsAtTheReplicaThatTheLeaderNamesUntilItFailsOrItsTimeIsUp() {
        try (ScriptedBroker follower = new ScriptedBroker()) {
            MetadataResponse layout = broker.joinedBy(follower);
            layout.topics()
                    .get(0)
                    .partitions()
                    .get(0)
                    .replicaNodes(List.of(0, 1))
                    .isrNodes(List.of(0, 1));
            FetchResponse sendOn = answer(new FetchResponse.Partition().preferredReadReplica(1));
            startAtZero(Map.of("client.rack", "near", "auto.offset.reset", "none", "metadata.max.age.ms", 0));

            var first = pollUntilAsked(broker, ApiKey.FETCH);
            assertThat(((FetchRequest) first.request()).rackId()).isEqualTo("near");
            first.answer(sendOn);
            pollUntilAsked(follower, ApiKey.FETCH)
                    .answer(answer(new FetchResponse.Partition().errorCode(ErrorCode.OFFSET_OUT_OF_RANGE)));
            pollUntilAsked(broker, ApiKey.FETCH).answer(sendOn);
            pollUntilAsked(follower, ApiKey.FETCH).answer(records(0, "a"));

            assertThat(offsetIn(pollUntilAsked(broker, ApiKey.FETCH))).isOne();
        }
    }

    @Test
    void leavesAFrozenLeaderWithoutWaitingForTheFetchToTimeOut() {
        try (ScriptedBroker successor = new ScriptedBroker()) {
            broker.joinedBy(successor);
            // With so long a backoff, a second lookup at the start goes to the successor however late it comes.
            startAtZero(Map.of("request.timeout.ms", 600_000, "fetch.max.wait.ms", 0, "retry.backoff.max.ms", 600_000));
            pollUntilAsked(broker, ApiKey.FETCH);

            broker.freeze();
            successor.always(ApiKey.METADATA, successor::metadata);

            assertThat(offsetIn(pollUntilAsked(successor, ApiKey.FETCH))).isZero();
        }
    }

    @Test
    void readsAnAnswerOfManyReadsAndThenASmallOne() {
        String large = "abcdefg".repeat(500_000);
        startAtZero(Map.of());
        pollUntilAsked(broker, ApiKey.FETCH).answer(records(0, large));
        pollUntilAsked(broker, ApiKey.FETCH).answer(records(0, "known", "new"));

        pollUntil(() -> values.size() == 2);

        assertThat(values).containsExactly(large, "new");
    }

    @Test
    void aPausedPartitionGoesOnWhereItStoppedWithoutFetchingAgain() {
        startAtZero(Map.of("max.poll.records", 1));
        pollUntilAsked(broker, ApiKey.FETCH).answer(records(0, "a", "b", "c"));
        pollUntil(() -> !values.isEmpty());

        consumer.pause(List.of(PARTITION));
        assertThat(consumer.poll(Duration.ofMillis(20))).isEmpty();
        assertThat(consumer.currentLag(PARTITION)).hasValue(9);
        consumer.resume(List.of(PARTITION));

        pollUntil(() -> values.size() == 3);
        assertThat(values).containsExactly("a", "b", "c");
    }

    @Test
    void aPausedPartitionGivesUpWhatWouldFillTheBudget() {
        startAtZero(Map.of("max.poll.records", 1, "fetch.max.bytes", 50));
        pollUntilAsked(broker, ApiKey.FETCH).answer(records(0, "a", "b", "c"));
        pollUntil(() -> !values.isEmpty());

        consumer.pause(List.of(PARTITION));
        assertThat(consumer.poll(Duration.ZERO)).isEmpty();
        consumer.resume(List.of(PARTITION));

        assertThat(offsetIn(pollUntilAsked(broker, ApiKey.FETCH))).isOne();
    }
}
