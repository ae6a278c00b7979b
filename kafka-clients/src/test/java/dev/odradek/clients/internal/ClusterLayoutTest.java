package dev.odradek.clients.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.MetadataResponse;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterLayoutTest {
    private static final TopicPartition FIRST = new TopicPartition("t", 0);

    private static ClusterLayout layout(long topicId, int index, int leaderEpoch) {
        var partition = new MetadataResponse.Partition().partitionIndex(index).leaderEpoch(leaderEpoch);
        var topic = new MetadataResponse.Topic()
                .name("t")
                .topicId(new Uuid(1, topicId))
                .partitions(List.of(partition));
        return ClusterLayout.of(new MetadataResponse().topics(List.of(topic)));
    }

    @Test
    void aStaleAnswerDoesNotBringBackAnOldLeader() {
        assertThat(layout(1, 0, 3).notBehind(layout(1, 0, 4)).partition(FIRST).leaderEpoch())
                .isEqualTo(4);
    }

    @Test
    void aTopicThatWasCreatedAnewStartsItsEpochsAgain() {
        assertThat(layout(2, 0, 0).notBehind(layout(1, 0, 4)).partition(FIRST).leaderEpoch())
                .isZero();
    }

    @Test
    void aTopicWithPartitionsMissingIsNotReady() {
        assertThat(layout(1, 1, 0).topic("t").error()).isEqualTo(ErrorCode.LEADER_NOT_AVAILABLE);
    }
}
