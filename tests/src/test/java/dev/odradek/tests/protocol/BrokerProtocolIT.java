package dev.odradek.tests.protocol;

import static dev.odradek.tests.protocol.Wire.at;
import static dev.odradek.tests.protocol.Wire.batch;
import static dev.odradek.tests.protocol.Wire.batchFrom;
import static dev.odradek.tests.protocol.Wire.fetch;
import static dev.odradek.tests.protocol.Wire.only;
import static dev.odradek.tests.protocol.Wire.produce;
import static dev.odradek.tests.protocol.Wire.valuesIn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.protocol.message.LeaderAndIsrRequest;
import dev.odradek.protocol.message.OffsetForLeaderEpochRequest;
import dev.odradek.protocol.message.StopReplicaRequest;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** One real broker, 0, for which the test plays the controller and the follower, 1, to stage exact orders of events. */
class BrokerProtocolIT {
    private static final int CONTROLLER_EPOCH = 1000;

    private static Cluster cluster;

    private final Uuid topicId = Uuid.randomUuid();
    private String topic;
    private Wire client;
    private Wire peer;

    @BeforeAll
    static void start() {
        cluster = Cluster.of(1)
                .with("min.insync.replicas", 2)
                .with("replica.lag.time.max.ms", 600_000)
                .start();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void connect(TestInfo test) throws IOException {
        topic = test.getTestMethod().orElseThrow().getName();
        client = new Wire(cluster.broker(0));
        peer = new Wire(cluster.broker(0));
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
        peer.close();
    }

    private LeaderAndIsrRequest election(int leader, int epoch, Integer... isr) {
        var state = new LeaderAndIsrRequest.Partition()
                .leader(leader)
                .leaderEpoch(epoch)
                .partitionEpoch(epoch)
                .isr(List.of(isr))
                .replicas(List.of(0, 1));
        return new LeaderAndIsrRequest()
                .controllerEpoch(CONTROLLER_EPOCH)
                .topicStates(List.of(new LeaderAndIsrRequest.Topic()
                        .topicName(topic)
                        .topicId(topicId)
                        .partitionStates(List.of(state))));
    }

    private ErrorCode elect(int leader, int epoch, Integer... isr) {
        return peer.call(election(leader, epoch, isr))
                .topics()
                .get(0)
                .partitionErrors()
                .get(0)
                .errorCode();
    }

    private FetchResponse.Partition replicateFrom(long offset) {
        return peer.fetchOne(fetch(topic, at(offset)).replicaId(1));
    }

    private void writeUnreplicated(String... values) {
        assertThat(only(client.call(produce(topic, 1, batch(values)))).errorCode())
                .isEqualTo(ErrorCode.NONE);
    }

    private void awaitLogOf(int records) {
        Patience.await(records + " records")
                .until(() -> valuesIn(replicateFrom(0)).size() == records);
    }

    @Test
    void pipelinedWritesAreAppendedAtOnceButAnsweredOnlyOnceReplicated() throws IOException {
        elect(0, 1, 0, 1);
        var first = client.send(produce(topic, -1, batchFrom(1, 0, "a")), 11);
        var repeated = client.send(produce(topic, -1, batchFrom(1, 0, "a")), 11);
        var second = client.send(produce(topic, -1, batchFrom(1, 1, "b")), 11);
        awaitLogOf(2);
        assertThat(client.hasUnreadBytes()).isFalse();

        replicateFrom(1);
        assertThat(only(first.get()).baseOffset()).isZero();
        assertThat(only(repeated.get()).baseOffset()).isZero();
        assertThat(valuesIn(peer.fetchOne(fetch(topic, at(0))))).containsExactly("a");
        assertThat(client.hasUnreadBytes()).isFalse();
        replicateFrom(2);
        assertThat(only(second.get()).baseOffset()).isEqualTo(1);
    }

    @Test
    void aWaitingWriteTimesOutOrFailsWithTheLeadershipButOutlivesANewEpoch() {
        elect(0, 1, 0, 1);
        assertThat(only(client.call(produce(topic, -1, batch("a")).timeoutMs(50)))
                        .errorCode())
                .isEqualTo(ErrorCode.REQUEST_TIMED_OUT);

        var kept = client.send(produce(topic, -1, batch("b")), 11);
        awaitLogOf(2);
        elect(0, 2, 0, 1);
        replicateFrom(2);
        assertThat(only(kept.get()).errorCode()).isEqualTo(ErrorCode.NONE);

        var lost = client.send(produce(topic, -1, batch("c")), 11);
        awaitLogOf(3);
        elect(1, 3, 1);
        assertThat(only(lost.get()).errorCode()).isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    }

    @Test
    void belowMinIsrNothingIsAcknowledgedOrShown() {
        elect(0, 1, 0, 1);
        var stranded = client.send(produce(topic, -1, batch("a")), 11);
        awaitLogOf(1);
        elect(0, 2, 0);
        assertThat(only(stranded.get()).errorCode()).isEqualTo(ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND);
        assertThat(only(client.call(produce(topic, -1, batch("b")))).errorCode())
                .isEqualTo(ErrorCode.NOT_ENOUGH_REPLICAS);
        writeUnreplicated("c");
        assertThat(client.fetchOne(fetch(topic, at(0))).highWatermark()).isZero();
    }

    @Test
    void aNewProducersSecondBatchCannotOvertakeItsRefusedFirst() {
        elect(1, 1, 0, 1);
        assertThat(only(client.call(produce(topic, 1, batchFrom(1, 0, "a")))).errorCode())
                .isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);
        elect(0, 2, 0, 1);
        assertThat(only(client.call(produce(topic, 1, batchFrom(1, 1, "b")))).errorCode())
                .isEqualTo(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER);
        client.call(produce(topic, 1, batchFrom(1, 0, "a")));
        client.call(produce(topic, 1, batchFrom(1, 1, "b")));
        assertThat(valuesIn(replicateFrom(0))).containsExactly("a", "b");
    }

    @Test
    void aNewLeaderGivesNoEndOffsetUntilItsHighWatermarkHasCaughtUp() {
        elect(0, 1, 0, 1);
        writeUnreplicated("a", "b");
        elect(0, 2, 0, 1);
        assertThat(client.listOffsets(topic, -1, 5).errorCode()).isEqualTo(ErrorCode.OFFSET_NOT_AVAILABLE);
        assertThat(client.listOffsets(topic, -1, 4).errorCode()).isEqualTo(ErrorCode.LEADER_NOT_AVAILABLE);
        FetchResponse.Partition ahead = client.fetchOne(fetch(topic, at(2)));
        assertThat(ahead.errorCode()).isEqualTo(ErrorCode.NONE);
        assertThat(valuesIn(ahead)).isEmpty();

        replicateFrom(2);
        assertThat(client.listOffsets(topic, -1, 5).offset()).isEqualTo(2);
    }

    @Test
    void aReaderInAnotherEpochIsFenced() {
        elect(0, 5, 0, 1);
        assertThat(client.fetchOne(fetch(topic, at(0).currentLeaderEpoch(4))).errorCode())
                .isEqualTo(ErrorCode.FENCED_LEADER_EPOCH);
        assertThat(client.fetchOne(fetch(topic, at(0).currentLeaderEpoch(6))).errorCode())
                .isEqualTo(ErrorCode.UNKNOWN_LEADER_EPOCH);
    }

    @Test
    void aDivergedFollowerIsToldWhereToCutAndDoesNotCount() {
        elect(0, 1, 0, 1);
        writeUnreplicated("a", "b");
        elect(0, 3, 0, 1);
        writeUnreplicated("c", "d");

        FetchResponse.Partition told =
                peer.fetchOne(fetch(topic, at(4).lastFetchedEpoch(2)).replicaId(1));
        assertThat(told.divergingEpoch().epoch()).isEqualTo(1);
        assertThat(told.divergingEpoch().endOffset()).isEqualTo(2);
        assertThat(told.highWatermark()).isZero();
        assertThat(List.of(endOfEpoch(1), endOfEpoch(2), endOfEpoch(3), endOfEpoch(4)))
                .containsExactly(2L, 2L, 4L, -1L);
    }

    private long endOfEpoch(int epoch) {
        var asked = new OffsetForLeaderEpochRequest.Topic()
                .topic(topic)
                .partitions(List.of(new OffsetForLeaderEpochRequest.Partition().leaderEpoch(epoch)));
        return client.call(new OffsetForLeaderEpochRequest().topics(List.of(asked)))
                .topics()
                .get(0)
                .partitions()
                .get(0)
                .endOffset();
    }

    @Test
    void staleOrdersChangeNothing() {
        elect(0, 5, 0, 1);
        assertThat(elect(1, 4, 1)).isEqualTo(ErrorCode.STALE_CONTROLLER_EPOCH);
        assertThat(peer.call(election(1, 6, 1).controllerEpoch(CONTROLLER_EPOCH - 1))
                        .errorCode())
                .isEqualTo(ErrorCode.STALE_CONTROLLER_EPOCH);
        assertThat(peer.call(election(1, 6, 1).brokerEpoch(1)).errorCode()).isEqualTo(ErrorCode.STALE_BROKER_EPOCH);
        assertThat(delete(4)).isEqualTo(ErrorCode.FENCED_LEADER_EPOCH);
        writeUnreplicated("still leading");

        assertThat(delete(-2)).isEqualTo(ErrorCode.NONE);
        assertThat(cluster.broker(0).dataDir().resolve(topic + "-0")).doesNotExist();
    }

    @Test
    void aReplicaThatHasMovedAwayReturnsOnlyByALaterOrder() {
        elect(0, 5, 0, 1);
        assertThat(delete(6)).isEqualTo(ErrorCode.NONE);

        assertThat(elect(0, 5, 0, 1)).isEqualTo(ErrorCode.STALE_CONTROLLER_EPOCH);
        assertThat(cluster.broker(0).dataDir().resolve(topic + "-0")).doesNotExist();
        assertThat(elect(1, 7, 1)).isEqualTo(ErrorCode.NONE);
    }

    private ErrorCode delete(int leaderEpoch) {
        var order = new StopReplicaRequest.Topic()
                .topicName(topic)
                .partitionStates(List.of(new StopReplicaRequest.Partition()
                        .leaderEpoch(leaderEpoch)
                        .deletePartition(true)));
        return peer.call(new StopReplicaRequest()
                        .controllerEpoch(CONTROLLER_EPOCH)
                        .topicStates(List.of(order)))
                .partitionErrors()
                .get(0)
                .errorCode();
    }
}
