package dev.odradek.server.api.group;

import static dev.odradek.protocol.ErrorCode.FENCED_INSTANCE_ID;
import static dev.odradek.protocol.ErrorCode.ILLEGAL_GENERATION;
import static dev.odradek.protocol.ErrorCode.INVALID_TXN_STATE;
import static dev.odradek.protocol.ErrorCode.NONE;
import static dev.odradek.protocol.ErrorCode.NOT_COORDINATOR;
import static dev.odradek.protocol.ErrorCode.OFFSET_METADATA_TOO_LARGE;
import static dev.odradek.protocol.ErrorCode.UNKNOWN_MEMBER_ID;
import static dev.odradek.protocol.ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
import static dev.odradek.protocol.ErrorCode.UNSTABLE_OFFSET_COMMIT;
import static dev.odradek.server.api.group.GroupBroker.GROUP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.DeleteGroupsRequest;
import dev.odradek.protocol.message.JoinGroupRequest;
import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.OffsetFetchResponse;
import dev.odradek.protocol.message.TxnOffsetCommitRequest;
import dev.odradek.protocol.message.TxnOffsetCommitResponse;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionalOffsetsApiTest {
    private static final long PRODUCER = 7;
    private static final long RIVAL = 8;
    private static final long NO_OFFSET = -1;

    @AutoClose
    private final GroupBroker broker = new GroupBroker(Map.of("offsets.retention.check.interval.ms", "5")).lead();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void anOffsetShowsOnceItsTransactionCommits(int version) {
        broker.call(plainCommit(0, 1), 9);
        assertThat(errors(broker.call(commit(PRODUCER, 2), version))).containsExactly(NONE);
        assertThat(fetch(false).committedOffset()).isEqualTo(1);
        assertUnstable();

        end(PRODUCER, true).join();

        assertStableThroughAFailover(2);
    }

    @Test
    void anAbortedOffsetVanishesAndALaterCommitDoesNotBringItBack() {
        broker.call(commit(PRODUCER, 2), 4);
        end(PRODUCER, false).join();
        end(PRODUCER, true).join();

        assertStableThroughAFailover(NO_OFFSET);
    }

    @Test
    void aFetchOfEverythingNamesAPartitionThatHasOnlyAPendingOffset() {
        broker.call(commit(PRODUCER, 2), 4);
        var everything = new OffsetFetchRequest()
                .groups(List.of(new OffsetFetchRequest.Group().groupId(GROUP).topics(null)));

        assertThat(broker.call(everything, 9).groups().get(0).topics()).isEmpty();
        assertThat(broker.call(everything.requireStable(true), 9)
                        .groups()
                        .get(0)
                        .topics()
                        .get(0)
                        .partitions())
                .extracting("errorCode")
                .containsExactly(UNSTABLE_OFFSET_COMMIT);
    }

    @Test
    void aLaterPlainCommitOutranksATransactionThatCommitsAfterIt() {
        broker.call(commit(PRODUCER, 1), 4);
        broker.call(plainCommit(0, 2), 9);
        end(PRODUCER, true).join();

        assertStableThroughAFailover(2);
    }

    @ParameterizedTest
    @CsvSource({"true, 2", "false, 1"})
    void ofTwoTransactionsTheLaterWriteWinsWhateverTheOrderOfTheMarkers(boolean laterCommits, long expected) {
        broker.call(commit(PRODUCER, 1), 4);
        broker.call(commit(RIVAL, 2), 4);
        end(RIVAL, laterCommits).join();
        end(PRODUCER, true).join();

        assertStableThroughAFailover(expected);
    }

    @Test
    void aMarkerWaitsForTheOutcomesOfTheWritesBeforeIt() {
        broker.log.hold();
        broker.send(plainCommit(0, 1), 9);
        broker.send(commit(PRODUCER, 2), 4);
        List<CompletableFuture<Long>> writes = broker.log.held(2);
        CompletableFuture<?> marker = end(PRODUCER, true);
        assertUnstable();
        assertThat(marker).isNotDone();

        writes.forEach(write -> write.complete(0L));
        marker.join();

        assertStableThroughAFailover(2);
    }

    @ParameterizedTest
    @CsvSource({"true, 2", "false, -1"})
    void aPendingOffsetSurvivesAFailover(boolean commit, long expected) {
        broker.call(commit(PRODUCER, 2), 4);
        broker.failOver();
        assertUnstable();

        end(PRODUCER, commit).join();

        assertStableThroughAFailover(expected);
    }

    @Test
    void aMarkerThatArrivesDuringALoadTakesEffectWithIt() {
        broker.call(commit(PRODUCER, 2), 4);
        broker.coordinator.onResigned(broker.log.id());
        broker.log = broker.log.nextEpoch().hold();
        broker.coordinator.onElected(broker.log);
        CompletableFuture<Long> load = broker.log.held(1).get(0);

        end(PRODUCER, true).join();
        load.complete(0L);

        assertStableThroughAFailover(2);
    }

    @Test
    void aMarkerThatIsReportedAgainDoesNotEndTheNextTransaction() {
        broker.call(commit(PRODUCER, 1), 4);
        long markerOffset = broker.log.endOffset();
        end(PRODUCER, true).join();
        broker.call(commit(PRODUCER, 2), 4);

        for (int round = 0; round < 2; round++) {
            broker.coordinator
                    .onMarker(broker.log.id(), PRODUCER, true, markerOffset)
                    .join();
            assertUnstable();
            broker.failOver();
        }
    }

    @Test
    void aCommitThatItsAbortMarkerOvertookIsNotWritten() {
        broker.transactions = (id, producerId, epoch, partition) -> end(producerId, false);

        assertThat(errors(broker.call(commit(PRODUCER, 2), 3))).containsExactly(INVALID_TXN_STATE);
        assertStableThroughAFailover(NO_OFFSET);
    }

    @Test
    void aVerificationDoesNotOutliveTheLeadershipThatAskedForIt() {
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Void> verdict = new CompletableFuture<>();
        broker.transactions = (id, producerId, epoch, partition) -> {
            asked.complete(null);
            return verdict;
        };
        var answer = broker.send(commit(PRODUCER, 2), 4);
        asked.join();
        broker.failOver();

        verdict.complete(null);

        assertThat(errors(answer.join())).containsExactly(NOT_COORDINATOR);
    }

    @ParameterizedTest
    @CsvSource({
        "INVALID_TXN_STATE, 4, TRANSACTION_ABORTABLE",
        "TRANSACTION_ABORTABLE, 3, INVALID_TXN_STATE",
        "PRODUCER_FENCED, 4, INVALID_PRODUCER_EPOCH",
        "INVALID_PRODUCER_ID_MAPPING, 0, INVALID_PRODUCER_ID_MAPPING",
        "NOT_ENOUGH_REPLICAS, 2, COORDINATOR_LOAD_IN_PROGRESS",
        "NOT_ENOUGH_REPLICAS, 1, COORDINATOR_NOT_AVAILABLE"
    })
    void aFailedVerificationIsPutInTheTermsOfTheVersion(ErrorCode cause, int version, ErrorCode expected) {
        broker.transactions =
                (id, producerId, epoch, partition) -> CompletableFuture.failedFuture(new RefusedException(cause));

        assertThat(errors(broker.call(commit(PRODUCER, 2), version))).containsExactly(expected);
        assertThat(broker.log.records()).isEmpty();
    }

    @Test
    void onlyACurrentMemberOrAProducerThatNamesNoneMayCommit() {
        assertThat(commitAs("gone", null, 1)).isEqualTo(UNKNOWN_MEMBER_ID);
        var join = new JoinGroupRequest()
                .groupId(GROUP)
                .groupInstanceId("static")
                .sessionTimeoutMs(60_000)
                .rebalanceTimeoutMs(60_000)
                .protocolType("other")
                .protocols(List.of(new JoinGroupRequest.Protocol().name("any")));
        String member = broker.call(join, 5).memberId();

        assertThat(commitAs("gone", null, 1)).isEqualTo(UNKNOWN_MEMBER_ID);
        assertThat(commitAs("former", "static", 1)).isEqualTo(FENCED_INSTANCE_ID);
        assertThat(commitAs(member, "static", 0)).isEqualTo(ILLEGAL_GENERATION);
        assertThat(commitAs(member, null, -1)).isEqualTo(ILLEGAL_GENERATION);
        assertThat(fetch(true).errorCode()).isEqualTo(NONE);

        assertThat(commitAs(member, "static", 1)).isEqualTo(NONE);
        assertThat(commitAs("", null, -1)).isEqualTo(NONE);
    }

    @Test
    void aBadPartitionDoesNotFailTheRest() {
        var request = commit(PRODUCER, at(1, 1).committedMetadata("123456"), at(0, 2), at(3, 3));

        assertThat(errors(broker.call(request, 4)))
                .containsExactly(OFFSET_METADATA_TOO_LARGE, NONE, UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(broker.log.records()).hasSize(1);
    }

    @Test
    void anOffsetDoesNotExpireWhileATransactionMayReplaceIt() {
        broker.log.hold();
        broker.send(plainCommit(0, 1).retentionTimeMs(0), 2);
        broker.send(commit(PRODUCER, 2), 4);
        // The later write first, so that both outcomes arrive with no sweep between them.
        broker.log.held(2).get(1).complete(1L);
        broker.log.held(2).get(0).complete(0L);
        broker.failOver();

        broker.call(plainCommit(1, 1).retentionTimeMs(0), 2);
        await().until(() -> broker.log.records().stream().anyMatch(record -> record.endsWith("01=null")));
        assertThat(fetch(false).committedOffset()).isEqualTo(1);

        end(PRODUCER, true).join();
        assertStableThroughAFailover(2);
    }

    @Test
    void aCommitDoesNotReviveADeletedGroup() {
        broker.call(commit(PRODUCER, 2), 4);
        assertThat(broker.call(new DeleteGroupsRequest().groupsNames(List.of(GROUP)), 2)
                        .results())
                .extracting("errorCode")
                .containsExactly(NONE);
        end(PRODUCER, true).join();

        assertStableThroughAFailover(NO_OFFSET);
    }

    @Test
    void aCommitDoesNotReviveTheOffsetOfADeletedTopic() {
        broker.call(commit(PRODUCER, 2), 4);
        broker.coordinator.onPartitionsDeleted(Set.of(new TopicPartition("t", 0)));
        end(PRODUCER, true).join();

        assertStableThroughAFailover(NO_OFFSET);
    }

    private CompletableFuture<?> end(long producerId, boolean commit) {
        long offset = broker.log.endOffset();
        broker.log.endTransaction(producerId, commit);
        return broker.coordinator.onMarker(broker.log.id(), producerId, commit, offset);
    }

    private void assertUnstable() {
        assertThat(fetch(true))
                .extracting("committedOffset", "errorCode")
                .containsExactly(NO_OFFSET, UNSTABLE_OFFSET_COMMIT);
    }

    private void assertStableThroughAFailover(long offset) {
        assertThat(fetch(true)).extracting("committedOffset", "errorCode").containsExactly(offset, NONE);
        broker.failOver();
        assertThat(fetch(true)).extracting("committedOffset", "errorCode").containsExactly(offset, NONE);
    }

    private OffsetFetchResponse.Partition fetch(boolean requireStable) {
        var topic = new OffsetFetchRequest.Topic().name("t").partitionIndexes(List.of(0));
        var request =
                new OffsetFetchRequest().groupId(GROUP).topics(List.of(topic)).requireStable(requireStable);
        return broker.call(request, 7).topics().get(0).partitions().get(0);
    }

    private ErrorCode commitAs(String memberId, String instanceId, int generationId) {
        var request = commit(PRODUCER, 2)
                .memberId(memberId)
                .groupInstanceId(instanceId)
                .generationId(generationId);
        return errors(broker.call(request, 3)).get(0);
    }

    private static TxnOffsetCommitRequest commit(long producerId, long offset) {
        return commit(producerId, at(0, offset));
    }

    private static TxnOffsetCommitRequest commit(long producerId, TxnOffsetCommitRequest.Partition... partitions) {
        return new TxnOffsetCommitRequest()
                .transactionalId("txn-" + producerId)
                .producerId(producerId)
                .groupId(GROUP)
                .topics(List.of(new TxnOffsetCommitRequest.Topic().name("t").partitions(List.of(partitions))));
    }

    private static TxnOffsetCommitRequest.Partition at(int partition, long offset) {
        return new TxnOffsetCommitRequest.Partition().partitionIndex(partition).committedOffset(offset);
    }

    private static OffsetCommitRequest plainCommit(int index, long offset) {
        return GroupBroker.commit(GroupBroker.at(index, offset));
    }

    private static List<ErrorCode> errors(TxnOffsetCommitResponse response) {
        return response.topics().get(0).partitions().stream()
                .map(TxnOffsetCommitResponse.Partition::errorCode)
                .toList();
    }
}
