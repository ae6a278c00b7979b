package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ProducerIdBlocksTest {
    private static final String PATH = "/latest_producer_id_block";

    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    @AutoClose
    private final ZkClient zk = TestZooKeeper.connect(zooKeeper.config());

    private final ProducerIdBlocks blocks = new ProducerIdBlocks(zk);

    @Test
    void brokersThatRaceGetDifferentBlocks() throws Exception {
        assertThat(IntStream.range(0, 40).parallel().mapToObj(broker -> blocks.take(broker, 1000)))
                .doesNotHaveDuplicates();
        assertThat(zooKeeper.get(PATH)).contains("\"block_start\":\"39000\",\"block_end\":\"39999\"");
    }

    @Test
    void aMalformedRecordDoesNotRestartTheCount() throws Exception {
        zooKeeper.put(PATH, "{}");

        assertThatThrownBy(() -> blocks.take(0, 1000)).hasMessageContaining("malformed");
        assertThat(zooKeeper.get(PATH)).isEqualTo("{}");
    }
}
