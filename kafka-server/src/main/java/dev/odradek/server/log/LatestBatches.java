package dev.odradek.server.log;

import dev.odradek.server.log.ProducerState.Batch;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The batches that one producer may yet send again to one partition: its last five of each recent leader epoch. Apache's
 * producer goes on with a new leader while it waits for a former one's answers, so any number can overtake those.
 *
 * <p>They are kept as numbers: with many producers and partitions, an object for each would live just long enough for
 * the garbage collector to have to copy it.
 */
final class LatestBatches {
    /** A batch from a snapshot, which may have been the last of its leader epoch. */
    static final int UNKNOWN_LEADER_EPOCH = Integer.MIN_VALUE;

    /** A client has at most this many requests in flight to one broker. */
    private static final int IN_FLIGHT = 5;

    private static final int MAX_LEADER_EPOCHS = 5;

    /** Well beyond a request.timeout.ms, after which a producer sends nothing new until the old has its answer. */
    private static final long FORMER_LEADERS_MS = Duration.ofMinutes(10).toMillis();

    private static final int LONGS_EACH = 3;

    /** Newest first. */
    private long[] packed = new long[IN_FLIGHT * LONGS_EACH];

    private int count;
    private int leaderEpoch = UNKNOWN_LEADER_EPOCH;
    private int countInLeaderEpoch;
    private long leaderEpochSinceMs;

    boolean isEmpty() {
        return count == 0;
    }

    void clear() {
        keepNewest(0);
    }

    void add(Batch batch, int batchLeaderEpoch, long nowMs) {
        if (batchLeaderEpoch != leaderEpoch || batchLeaderEpoch == UNKNOWN_LEADER_EPOCH) {
            leaderEpoch = batchLeaderEpoch;
            countInLeaderEpoch = 0;
            leaderEpochSinceMs = nowMs;
        } else if (count > IN_FLIGHT && nowMs - leaderEpochSinceMs > FORMER_LEADERS_MS) {
            keepNewest(IN_FLIGHT);
        }
        makeRoom();
        packed[0] = ((long) batch.lastSequence() << Integer.SIZE) | Integer.toUnsignedLong(batch.offsetDelta());
        packed[1] = batch.lastOffset();
        packed[2] = batch.timestamp();
    }

    /** Also gives back the room that former leader epochs took. */
    private void keepNewest(int kept) {
        count = kept;
        countInLeaderEpoch = kept;
        if (packed.length > IN_FLIGHT * LONGS_EACH) {
            packed = Arrays.copyOf(packed, IN_FLIGHT * LONGS_EACH);
        }
    }

    /** Pushes out this leader epoch's oldest if it has its five, or else the oldest of all if there are too many. */
    private void makeRoom() {
        int moved = IN_FLIGHT - 1;
        if (countInLeaderEpoch < IN_FLIGHT) {
            countInLeaderEpoch++;
            count = Math.min(count + 1, IN_FLIGHT * MAX_LEADER_EPOCHS);
            moved = count - 1;
            if (count * LONGS_EACH > packed.length) {
                packed = Arrays.copyOf(packed, packed.length + IN_FLIGHT * LONGS_EACH);
            }
        }
        System.arraycopy(packed, 0, packed, LONGS_EACH, moved * LONGS_EACH);
    }

    Batch newest() {
        return ofAge(0);
    }

    @Nullable
    Batch newestWith(int lastSequence, int offsetDelta) {
        return IntStream.range(0, count)
                .mapToObj(this::ofAge)
                .filter(batch -> batch.lastSequence() == lastSequence && batch.offsetDelta() == offsetDelta)
                .findFirst()
                .orElse(null);
    }

    List<Batch> oldestFirst() {
        return IntStream.range(0, count).mapToObj(i -> ofAge(count - 1 - i)).toList();
    }

    private Batch ofAge(int age) {
        int at = age * LONGS_EACH;
        return new Batch((int) (packed[at] >> Integer.SIZE), packed[at + 1], (int) packed[at], packed[at + 2]);
    }
}
