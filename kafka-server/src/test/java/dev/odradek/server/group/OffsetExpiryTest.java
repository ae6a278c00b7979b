package dev.odradek.server.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.message.ConsumerProtocolSubscription;
import dev.odradek.protocol.message.GroupMetadataValue;
import dev.odradek.protocol.message.LeaveGroupRequest;
import dev.odradek.protocol.message.OffsetCommitValue;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OffsetExpiryTest {
    private static final long RETENTION_MS = 1000;
    private static final TopicPartition READ = new TopicPartition("read", 0);
    private static final TopicPartition DROPPED = new TopicPartition("dropped", 0);

    private final Group group = new Group(GroupScene.NO_DELAY);
    private final OffsetCommitValue offset = new OffsetCommitValue().commitTimestamp(100);
    private long storedAtMs = OffsetExpiry.UNSET;

    @Test
    void withoutMembersEverTheClockStartsAtTheCommit() {
        assertThat(expiredAt(1099)).isEmpty();
        assertThat(expiredAt(1100)).containsExactlyInAnyOrder(READ, DROPPED);
    }

    @Test
    void inAnEmptyGroupTheClockStartsWhenTheLastMemberLeftOrAtALaterCommit() {
        group.restore(new GroupMetadataValue().protocolType("consumer").generation(2), 0);
        storedAtMs = 5000;
        assertThat(expiredAt(5999)).isEmpty();
        assertThat(expiredAt(6000)).hasSize(2);
        offset.commitTimestamp(5500);
        assertThat(expiredAt(6000)).isEmpty();
    }

    @Test
    void aCommitsOwnRetentionWins() {
        offset.expireTimestamp(9000);
        assertThat(expiredAt(8999)).isEmpty();
        assertThat(expiredAt(9000)).hasSize(2);
    }

    @Test
    void aStableGroupKeepsOnlyTheTopicsThatItReads() {
        form("consumer", subscription());
        assertThat(expiredAt(1099)).isEmpty();
        assertThat(expiredAt(1_000_000)).containsExactly(DROPPED);
    }

    @Test
    void nothingExpiresDuringARebalance() {
        form("consumer", subscription());
        group.leave(List.of(new LeaveGroupRequest.Member().memberId("a")), response -> {}, 0);
        assertThat(group.status().toListed("g").groupState()).isEqualTo("PreparingRebalance");
        assertThat(expiredAt(1_000_000)).isEmpty();
    }

    @Test
    void nothingExpiresUnderMembersThatAreNotConsumers() {
        form("connect", subscription());
        assertThat(expiredAt(1_000_000)).isEmpty();
    }

    @Test
    void nothingExpiresUnderAMemberThatCannotBeUnderstood() {
        form("consumer", new byte[] {0, 0, 0, 0, 0, 9, 1});
        assertThat(expiredAt(1_000_000)).isEmpty();
    }

    private static byte[] subscription() {
        return Messages.toVersionedBytes(new ConsumerProtocolSubscription().topics(List.of("read")), 3);
    }

    private void form(String type, byte[] metadata) {
        var members = Stream.of("a", "b")
                .map(id -> new GroupMetadataValue.Member()
                        .memberId(id)
                        .sessionTimeout(10_000)
                        .subscription(metadata))
                .toList();
        group.restore(
                new GroupMetadataValue()
                        .protocolType(type)
                        .generation(1)
                        .protocol("range")
                        .leader("a")
                        .members(members),
                0);
    }

    private List<TopicPartition> expiredAt(long dateMs) {
        return new OffsetExpiry(RETENTION_MS, 1)
                .expired(group.status(), storedAtMs, Map.of(READ, offset, DROPPED, offset), dateMs);
    }
}
