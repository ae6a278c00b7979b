package dev.odradek.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import dev.odradek.server.replication.LoneReplica;
import io.netty.buffer.Unpooled;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefusedSequencesTest {
    private final RefusedSequences refused = new RefusedSequences();

    /** A producer that was forgotten while it was idle comes back with a sequence above 0. */
    @ParameterizedTest
    @ValueSource(ints = {0, 40})
    void noBatchOfAnUnknownProducerOvertakesOneThatWasThrottled(int first, @TempDir Path root) {
        try (LoneReplica lone = new LoneReplica(root)) {
            refused.onRefused(LoneReplica.ORDERS, batch(first).buffer(), ErrorCode.REQUEST_TIMED_OUT);
            refused.onRefused(LoneReplica.ORDERS, batch(first + 1).buffer(), ErrorCode.REQUEST_TIMED_OUT);
            assertThatThrownBy(() -> append(lone, first + 1))
                    .isInstanceOfSatisfying(
                            RefusedException.class,
                            e -> assertThat(e.error()).isEqualTo(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER));
            append(lone, first);
            append(lone, first + 1);
            assertThat(lone.replica().log().endOffset()).isEqualTo(2);
        }
    }

    private void append(LoneReplica lone, int sequence) {
        RecordBatch batch = batch(sequence);
        refused.requireNoGap(lone.replica().log(), batch);
        lone.replica().append(batch, false, 0);
    }

    private static RecordBatch batch(int sequence) {
        BatchBuilder builder = new BatchBuilder(Unpooled.buffer(), Compression.NONE);
        builder.append(0, null, new byte[1]);
        return builder.close(7, 0, sequence);
    }
}
