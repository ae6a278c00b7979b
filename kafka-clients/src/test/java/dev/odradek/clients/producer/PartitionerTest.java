package dev.odradek.clients.producer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.producer.internals.DefaultPartitioner;
import dev.odradek.common.Cluster;
import dev.odradek.common.Node;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.serialization.StringSerializer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartitionerTest {
    private static final Node BROKER = new Node(0, "localhost", 1);

    /** Of three partitions, the middle one has no leader. */
    private static final Cluster CLUSTER = new Cluster(
            "c",
            List.of(BROKER),
            IntStream.range(0, 3)
                    .mapToObj(i -> new PartitionInfo("t", i, i == 1 ? null : BROKER, new Node[0], new Node[0]))
                    .toList(),
            Set.of(),
            Set.of());

    private static List<Integer> fourChoices(Partitioner partitioner) {
        partitioner.configure(Map.of("batch.size", "200"));
        var producer = new MockProducer<>(CLUSTER, true, partitioner, new StringSerializer(), new StringSerializer());
        List<Integer> chosen = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            producer.send(
                    new ProducerRecord<>("t", "key", "x".repeat(100)),
                    (metadata, failure) -> chosen.add(metadata.partition()));
        }
        return chosen;
    }

    @Test
    void rotatesOverThePartitionsThatHaveALeader() {
        assertThat(fourChoices(new RoundRobinPartitioner())).containsExactly(0, 2, 0, 2);
        assertThat(fourChoices(new UniformStickyPartitioner())).containsExactly(0, 0, 2, 2);
    }

    @Test
    void keepsAKeyInOnePartition() {
        assertThat(Set.copyOf(fourChoices(new DefaultPartitioner()))).hasSize(1);
    }

    @Test
    void theMockEndsSendsWhenAndHowItIsTold() throws Exception {
        var producer = new MockProducer<String, String>();
        var first = producer.send(new ProducerRecord<>("t", "a"));
        var second = producer.send(new ProducerRecord<>("t", "b"));
        assertThat(first).isNotDone();

        producer.errorNext(new IllegalStateException("no"));
        producer.flush();

        assertThatThrownBy(first::get).hasRootCauseMessage("no");
        assertThat(second.get().offset()).isOne();
        assertThat(producer.history()).extracting(ProducerRecord::value).containsExactly("a", "b");
    }
}
