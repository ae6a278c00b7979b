package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ConsumerZnodesTest {
    private static final TopicPartition FIRST = new TopicPartition("t", 0);

    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    @Test
    void aGroupsIdIsItsNodesNameAndACommitReplacesOnlyItsOwnOffsets() throws Exception {
        String group = "caf\u00e9 50% *";
        zooKeeper.put("/consumers/" + group + "/offsets/t/0", "1");
        zooKeeper.put("/consumers/" + group + "/offsets/t/1", " 11\r\n");
        TopicPartition second = new TopicPartition("t", 1);
        try (ZkClient zk = TestZooKeeper.connect(zooKeeper.config())) {
            ConsumerZnodes znodes = new ConsumerZnodes(zk);

            znodes.commit(group, Map.of(FIRST, 2L, new TopicPartition("u", 4), 3L));

            assertThat(zooKeeper.get("/consumers/" + group + "/offsets/u/4")).isEqualTo("3");
            assertThat(znodes.read(group, List.of(FIRST, second, new TopicPartition("t", 2))))
                    .isEqualTo(Map.of(FIRST, OptionalLong.of(2), second, OptionalLong.of(11)));
        }
    }

    @Test
    void aCommitMayBeLargerThanARequestToZooKeeper() {
        String group = "g".repeat(Short.MAX_VALUE);
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (int index = 0; index < 70; index++) {
            offsets.put(new TopicPartition("t", index), Long.MAX_VALUE - index);
        }
        try (ZkClient zk = TestZooKeeper.connect(zooKeeper.config())) {
            new ConsumerZnodes(zk).commit(group, offsets);

            assertThat(new ConsumerDirectory(zk).read(group).offsets()).isEqualTo(offsets);
        }
    }

    @Test
    void anOutageIsAnErrorThatClientsRetryAndNeverNoOffset() throws Exception {
        try (FaultyRelay relay = zooKeeper.relay();
                ZkClient zk = TestZooKeeper.connect(zooKeeper.config("zookeeper.connect", relay.address()))) {
            relay.cut();

            assertThatThrownBy(() -> new ConsumerZnodes(zk).read("g", List.of(FIRST)))
                    .isInstanceOfSatisfying(
                            RefusedException.class,
                            refusal -> assertThat(refusal.error()).isEqualTo(ErrorCode.COORDINATOR_NOT_AVAILABLE));
            relay.heal();
        }
    }
}
