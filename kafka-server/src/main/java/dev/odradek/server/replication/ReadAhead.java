package dev.odradek.server.replication;

import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.record.RecordBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a log will end once an answer is appended. A follower that is catching up asks from there first, so that the
 * leader reads and sends while it writes. A fetch claims all below its offset, but below the high watermark that commits
 * nothing and admits nobody to the ISR.
 */
record ReadAhead(long offset, int lastEpoch) {
    /** Null if the answer has to be stored first. */
    static @Nullable ReadAhead past(FetchResponse.Partition fetched) {
        List<RecordBatch> batches;
        try {
            batches = RecordBatch.splitAnyFormat(BufferRecords.bytesOf(fetched.records()));
        } catch (RefusedException damaged) {
            return null;
        }
        if (batches.isEmpty() || batches.stream().anyMatch(RecordBatch::isOlderFormat)) {
            return null;
        }
        RecordBatch last = batches.get(batches.size() - 1);
        return last.nextOffset() < fetched.highWatermark()
                ? new ReadAhead(last.nextOffset(), last.leaderEpoch())
                : null;
    }
}
