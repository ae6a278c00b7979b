package dev.odradek.server.monitor;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.Uuid;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.LeaderAndIsr;
import dev.odradek.server.metadata.PartitionInfo;
import dev.odradek.server.metadata.TopicInfo;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Broker 0 is the one to stop. Each digit is a broker; 0 to 2 are alive. */
class StopRisksTest {
    private static List<Integer> ids(String digits) {
        return digits.chars().mapToObj(digit -> digit - '0').toList();
    }

    private static Page ask(int partitionCount, String replicas, String isr, String offline, int minIsr) {
        TreeMap<Integer, PartitionInfo> partitions = new TreeMap<>();
        for (int index = 0; index < partitionCount; index++) {
            LeaderAndIsr state = new LeaderAndIsr(ids(isr).get(0), 0, ids(isr), 0);
            partitions.put(index, new PartitionInfo(index, state, ids(replicas), ids(offline)));
        }
        ClusterView view = new ClusterView(
                1,
                ids("012").stream().collect(toMap(id -> id, id -> new BrokerInfo(id, List.of(), null))),
                Map.of("t", new TopicInfo("t", Uuid.ZERO_UUID, partitions)),
                Map.of());
        return StopRisks.of(0, view, id -> minIsr);
    }

    @ParameterizedTest
    @CsvSource({
        "012, 012, '', 2, 200, is safe",
        "012, 10,  '', 1, 200, is safe",
        "012, 1,   '', 2, 200, is safe",
        "12,  12,  '', 2, 200, is safe",
        "0,   0,   0,  1, 200, is safe",
        "012, 10,  '', 2, 503, t-0 would be below its min ISR of 2",
        "012, 01,  '', 3, 503, t-0 would be below its min ISR of 3",
        "01,  01,  '', 3, 503, t-0 would be below its min ISR of 2",
        "013, 013, '', 2, 503, t-0 would be below its min ISR of 2",
        "01,  01,  1,  1, 503, t-0 would go offline",
        "0,   0,   '', 1, 503, t-0 would go offline"
    })
    void onlyACopyThatServesAndCannotBeSparedIsARisk(
            String replicas, String isr, String offline, int minIsr, int status, String text) {
        Page page = ask(1, replicas, isr, offline, minIsr);

        assertThat(page.status()).isEqualTo(status);
        assertThat(String.join("", page.parts())).contains(text);
    }

    @Test
    void aLongListIsCutButCounted() {
        assertThat(String.join("", ask(250, "0", "0", "", 1).parts()))
                .hasLineCount(102)
                .contains("Partitions at risk: 250", "and 150 more");
    }
}
