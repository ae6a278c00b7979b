package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KRaftSignsTest {
    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    @ParameterizedTest
    @CsvSource({"-1, true", "812, false"})
    void aFreeSeatIsTakenOnlyUntilKRaftHasCopiedTheMetadata(long offset, boolean taken) throws Exception {
        zooKeeper.put("/migration", "{\"version\":0,\"kraft_metadata_offset\":" + offset + "}");
        try (ZkClient zk = TestZooKeeper.connect(zooKeeper.config())) {
            ControllerSeat seat = TestZooKeeper.seat(zk, 0);

            assertThat(seat.claim() != null).isEqualTo(taken);
            assertThat(zooKeeper.stat("/controller_epoch") != null).isEqualTo(taken);
        }
    }
}
