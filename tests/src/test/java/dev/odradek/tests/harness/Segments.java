package dev.odradek.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.MutableRecordBatch;

/** The .log files of one replica, read straight from its broker's disk. */
public record Segments(Server broker, String topic, int partition) {
    public Path folder() {
        return broker.dataDir().resolve(topic + "-" + partition);
    }

    /** Joined, since replicas need not roll their segments at the same offsets. */
    public byte[] bytes() {
        var joined = new ByteArrayOutputStream();
        Folders.list(folder(), ".log").forEach(file -> joined.writeBytes(Folders.read(file)));
        return joined.toByteArray();
    }

    public Iterable<MutableRecordBatch> batches() {
        return MemoryRecords.readableRecords(ByteBuffer.wrap(bytes())).batches();
    }

    /** Waits until all these brokers hold the same bytes, and some, for the partition. */
    public static void awaitIdentical(List<Server> brokers, String topic, int partition) {
        Patience.await("identical replicas of " + topic + "-" + partition).untilAsserted(() -> {
            byte[] first = new Segments(brokers.get(0), topic, partition).bytes();
            assertThat(first).isNotEmpty();
            for (Server other : brokers) {
                assertThat(Arrays.mismatch(first, new Segments(other, topic, partition).bytes()))
                        .as("the first byte at which broker %d differs", other.id())
                        .isEqualTo(-1);
            }
        });
    }
}
