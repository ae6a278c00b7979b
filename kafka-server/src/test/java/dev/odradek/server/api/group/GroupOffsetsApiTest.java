package dev.odradek.server.api.group;

import static dev.odradek.protocol.ErrorCode.COORDINATOR_LOAD_IN_PROGRESS;
import static dev.odradek.protocol.ErrorCode.ILLEGAL_GENERATION;
import static dev.odradek.protocol.ErrorCode.INVALID_GROUP_ID;
import static dev.odradek.protocol.ErrorCode.NONE;
import static dev.odradek.protocol.ErrorCode.NOT_COORDINATOR;
import static dev.odradek.protocol.ErrorCode.OFFSET_METADATA_TOO_LARGE;
import static dev.odradek.protocol.ErrorCode.UNKNOWN_SERVER_ERROR;
import static dev.odradek.protocol.ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
import static dev.odradek.server.api.group.GroupBroker.GROUP;
import static dev.odradek.server.api.group.GroupBroker.ZOOKEEPER;
import static dev.odradek.server.api.group.GroupBroker.at;
import static dev.odradek.server.api.group.GroupBroker.commit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.OffsetCommitKey;
import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.protocol.message.OffsetCommitResponse;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.OffsetFetchResponse;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupOffsetsApiTest {
    /** Version 1, group "g", topic "t", partition 0. */
    private static final String KEY = "0001" + "000167" + "000174" + "00000000";

    @AutoClose
    private final GroupBroker broker = new GroupBroker().lead();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9})
    void aCommitIsReadBackBeforeAndAfterAFailover(int version) {
        assertThat(errors(broker.call(commit(at(0, 42).committedLeaderEpoch(3).committedMetadata("note")), version)))
                .containsExactly(NONE);

        for (int round = 0; round < 2; round++) {
            assertThat(fetch(version, 0, 1))
                    .extracting("committedOffset", "committedLeaderEpoch", "metadata", "errorCode")
                    .containsExactly(tuple(42L, version >= 6 ? 3 : -1, "note", NONE), tuple(-1L, -1, "", NONE));
            broker.failOver();
        }
    }

    @Test
    void version0KeepsItsOffsetsInZooKeeperApartFromTheCoordinators() throws Exception {
        broker.call(commit(at(0, 7), at(1, 8)), 1);
        OffsetCommitRequest request =
                commit(at(0, 42).committedMetadata("note"), at(1, 1).committedMetadata("123456"), at(3, 1));

        assertThat(errors(broker.call(request, 0)))
                .containsExactly(NONE, OFFSET_METADATA_TOO_LARGE, UNKNOWN_TOPIC_OR_PARTITION);

        assertThat(ZOOKEEPER.list("/consumers/g/offsets/t")).containsExactly("0");
        assertThat(ZOOKEEPER.get("/consumers/g/offsets/t/0")).isEqualTo("42");
        assertThat(offsets(0, 1)).containsExactly(7L, 8L);
        ZOOKEEPER.put("/consumers/g/offsets/t/2", "many");
        ZOOKEEPER.put("/consumers/g/offsets/t/3", "5");
        assertThat(fetch(0, 0, 1, 2, 3))
                .extracting("committedOffset", "metadata", "errorCode")
                .containsExactly(
                        tuple(42L, "", NONE),
                        tuple(-1L, "", UNKNOWN_TOPIC_OR_PARTITION),
                        tuple(-1L, "", UNKNOWN_SERVER_ERROR),
                        tuple(-1L, "", UNKNOWN_TOPIC_OR_PARTITION));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "..", "other/offsets/t", "../brokers", "nul\0", "\ud83d\ude00"})
    void version0RefusesAGroupThatCannotNameOneZnode(String group) throws Exception {
        List<String> before = ZOOKEEPER.list("/consumers");

        assertThat(errors(broker.call(commit(at(0, 1)).groupId(group), 0))).containsExactly(INVALID_GROUP_ID);
        assertThat(broker.call(fetchRequest(0).groupId(group), 0)
                        .topics()
                        .get(0)
                        .partitions())
                .extracting("errorCode")
                .containsExactly(INVALID_GROUP_ID);
        assertThat(ZOOKEEPER.list("/consumers")).isEqualTo(before);
    }

    @Test
    void offsetsAreStoredAsKafkaStoresThem() {
        broker.call(commit(at(0, 42).committedLeaderEpoch(3).committedMetadata(null)), 9);
        broker.call(commit(at(0, 42).commitTimestamp(5)), 1);
        broker.call(commit(at(0, 42)).retentionTimeMs(Long.MAX_VALUE), 2);

        assertThat(broker.log.records())
                .satisfiesExactly(
                        record -> assertThat(record)
                                .matches(KEY + "=0003" + "000000000000002a" + "00000003" + "0000" + "0000.{12}"),
                        record -> assertThat(record)
                                .isEqualTo(
                                        KEY + "=0003" + "000000000000002a" + "ffffffff" + "0000" + "0000000000000005"),
                        record -> assertThat(record)
                                .matches(KEY + "=0001" + "000000000000002a" + "0000" + "0000.{12}"
                                        + "7fffffffffffffff"));
    }

    @Test
    void aCommitIsNeitherAnsweredNorVisibleUntilItIsReplicated() {
        broker.log.hold();
        CompletableFuture<OffsetCommitResponse> commit = broker.send(commit(at(0, 42)), 9);
        assertThat(offsets(0)).containsExactly(-1L);
        assertThat(commit).isNotDone();

        broker.log.held(1).get(0).complete(0L);

        assertThat(errors(commit.join())).containsExactly(NONE);
        assertThat(offsets(0)).containsExactly(42L);
    }

    @ParameterizedTest
    @CsvSource({
        "NOT_ENOUGH_REPLICAS, COORDINATOR_NOT_AVAILABLE",
        "NOT_ENOUGH_REPLICAS_AFTER_APPEND, COORDINATOR_NOT_AVAILABLE",
        "UNKNOWN_TOPIC_OR_PARTITION, COORDINATOR_NOT_AVAILABLE",
        "NOT_LEADER_OR_FOLLOWER, NOT_COORDINATOR",
        "KAFKA_STORAGE_ERROR, NOT_COORDINATOR",
        "MESSAGE_TOO_LARGE, INVALID_COMMIT_OFFSET_SIZE",
        "RECORD_LIST_TOO_LARGE, INVALID_COMMIT_OFFSET_SIZE",
        "REQUEST_TIMED_OUT, REQUEST_TIMED_OUT"
    })
    void aFailedWriteIsPutInAConsumersTermsAndStaysInvisible(ErrorCode cause, ErrorCode expected) {
        broker.log.hold();
        CompletableFuture<OffsetCommitResponse> commit = broker.send(commit(at(0, 42)), 9);

        broker.log.held(1).get(0).completeExceptionally(new RefusedException(cause));

        assertThat(errors(commit.join())).containsExactly(expected);
        assertThat(offsets(0)).containsExactly(-1L);
    }

    @Test
    void aBadPartitionDoesNotFailTheRest() {
        OffsetCommitRequest request = commit(at(0, 1).committedMetadata("123456"), at(1, 2), at(3, 3));

        assertThat(errors(broker.call(request, 9)))
                .containsExactly(OFFSET_METADATA_TOO_LARGE, NONE, UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(offsets(0, 1, 3)).containsExactly(-1L, 2L, -1L);
    }

    @Test
    void aMemberOfAnUnknownGroupCannotCommit() {
        assertThat(errors(broker.call(
                        commit(at(0, 1)).generationIdOrMemberEpoch(4).memberId("m"), 9)))
                .containsExactly(ILLEGAL_GENERATION);
        assertThat(broker.log.records()).isEmpty();
    }

    @Test
    void aFetchThatCannotBeServedNeverLooksLikeNoOffset() {
        broker.coordinator.onResigned(broker.log.id());
        assertThat(fetch(1, 0, 1)).extracting("errorCode").containsExactly(NOT_COORDINATOR, NOT_COORDINATOR);
        assertThat(broker.call(fetchRequest(0), 2).errorCode()).isEqualTo(NOT_COORDINATOR);

        broker.coordinator.onElected(broker.log.nextEpoch().hold());
        assertThat(fetch(1, 0)).extracting("errorCode").containsExactly(COORDINATOR_LOAD_IN_PROGRESS);
        assertThat(broker.call(fetchRequest(0), 8).groups())
                .extracting("errorCode")
                .containsExactly(COORDINATOR_LOAD_IN_PROGRESS);
    }

    @Test
    void noTopicListAsksForEverythingAndEachGroupHasItsOwnError() {
        broker.call(commit(at(2, 20), at(0, 10)), 9);
        List<OffsetFetchRequest.Group> groups = Stream.of(GROUP, "h")
                .map(id -> new OffsetFetchRequest.Group().groupId(id).topics(null))
                .toList();

        List<OffsetFetchResponse.Group> answers =
                broker.call(new OffsetFetchRequest().groups(groups), 9).groups();

        assertThat(answers).extracting("errorCode").containsExactly(NONE, NOT_COORDINATOR);
        assertThat(answers.get(0).topics().get(0).partitions())
                .extracting("partitionIndex", "committedOffset")
                .containsExactly(tuple(0, 10L), tuple(2, 20L));
    }

    @Test
    void loadsEveryVersionHonoursTombstonesAndPassesOverOtherKinds() {
        for (int version = 0; version <= 4; version++) {
            broker.log.add(
                    key(version, version % 2),
                    Messages.toVersionedBytes(new OffsetCommitValue().offset(100 + version), version));
        }
        broker.log.add(key(3, 1), null);
        broker.log.add(new byte[] {0, 5, 1, 2, 3}, new byte[] {9});
        broker.log.add(key(0, 1), Messages.toVersionedBytes(new OffsetCommitValue().offset(7), 5));

        broker.failOver();

        assertThat(offsets(0, 1, 2, 3, 4)).containsExactly(100L, 101L, 102L, -1L, 104L);
    }

    @Test
    void theOffsetsOfADeletedPartitionAreGoneForGood() {
        broker.call(commit(at(0, 10), at(1, 11)), 9);

        broker.coordinator.onPartitionsDeleted(Set.of(new TopicPartition("t", 0)));

        assertThat(offsets(0, 1)).containsExactly(-1L, 11L);
        broker.failOver();
        assertThat(offsets(0, 1)).containsExactly(-1L, 11L);
    }

    @Test
    void anOffsetDoesNotReachANewTopicOfItsNameAlthoughNoCoordinatorSawTheDeletion() {
        announce(new Uuid(1, 1));
        broker.call(commit(at(0, 10), at(1, 11)), 9);
        broker.failOver();
        assertThat(offsets(0, 1)).containsExactly(10L, 11L);

        announce(new Uuid(2, 2));
        broker.call(commit(at(1, 3)), 9);
        broker.failOver();

        assertThat(offsets(0, 1)).containsExactly(-1L, 3L);
    }

    /** The coordinator of this test does not hear what that deletes. */
    private void announce(Uuid id) {
        var topic = new UpdateMetadataRequest.Topic().topicName("t").topicId(id);
        List.of(0, 1)
                .forEach(index ->
                        topic.partitionStates().add(new UpdateMetadataRequest.Partition().partitionIndex(index)));
        broker.metadata.update(new UpdateMetadataRequest().topicStates(List.of(topic)));
    }

    private List<Long> offsets(Integer... partitions) {
        return fetch(7, partitions).stream()
                .map(OffsetFetchResponse.Partition::committedOffset)
                .toList();
    }

    private List<OffsetFetchResponse.Partition> fetch(int version, Integer... partitions) {
        OffsetFetchResponse response = broker.call(fetchRequest(partitions), version);
        return (version < 8 ? response.topics() : response.groups().get(0).topics())
                .get(0)
                .partitions();
    }

    private static OffsetFetchRequest fetchRequest(Integer... partitions) {
        List<OffsetFetchRequest.Topic> topics =
                List.of(new OffsetFetchRequest.Topic().name("t").partitionIndexes(List.of(partitions)));
        return new OffsetFetchRequest()
                .groupId(GROUP)
                .topics(topics)
                .groups(List.of(new OffsetFetchRequest.Group().groupId(GROUP).topics(topics)));
    }

    private static List<ErrorCode> errors(OffsetCommitResponse response) {
        return response.topics().get(0).partitions().stream()
                .map(OffsetCommitResponse.Partition::errorCode)
                .toList();
    }

    private static byte[] key(int partition, int version) {
        return Messages.toVersionedBytes(
                new OffsetCommitKey().group(GROUP).topic("t").partition(partition), version);
    }
}
