package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.KafkaException;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a batch is sent: whole, unless it is refused as too large. Then it goes in pieces, one after the other, each half
 * as long after a refusal and twice as long otherwise, so that only a record that is too large by itself fails.
 */
final class Pieces {
    /** By the index of the first record. Empty until a piece has ended that is not the last. */
    private final TreeMap<Integer, Outcome> ended = new TreeMap<>();

    private final int recordCount;
    private int start;
    private int length;
    private int failedRecords;

    Pieces(int recordCount) {
        this.recordCount = recordCount;
        this.length = recordCount;
    }

    /** The index of the current piece's first record. */
    int start() {
        return start;
    }

    int length() {
        return length;
    }

    int remaining() {
        return recordCount - start;
    }

    boolean isWhole() {
        return length == recordCount;
    }

    /** False if the piece is a single record. */
    boolean halve() {
        if (length == 1) {
            return false;
        }
        length /= 2;
        return true;
    }

    /** Ends the current piece and moves to the next. False, with nothing changed, if it is the last. */
    boolean advance(Outcome outcome) {
        if (length == remaining()) {
            return false;
        }
        ended.put(start, outcome);
        if (outcome.failure() != null) {
            failedRecords += length;
        }
        start += length;
        length = Math.min(2 * length, remaining());
        return true;
    }

    /** The index of the first record in the piece that holds this one. */
    int startOf(int index) {
        return index >= start ? start : requireNonNull(ended.floorKey(index));
    }

    /** The outcome of a record's piece, given that of all records from the current piece on. */
    Outcome outcomeOf(int index, Outcome ofRemaining) {
        return index >= start ? ofRemaining : requireNonNull(ended.get(startOf(index)));
    }

    /** Why the first record that failed did. */
    @Nullable
    KafkaException firstFailure(Outcome ofRemaining) {
        return ended.values().stream()
                .filter(outcome -> outcome.failure() != null)
                .findFirst()
                .orElse(ofRemaining)
                .failure();
    }

    int failedRecords(Outcome ofRemaining) {
        return failedRecords + (ofRemaining.failure() == null ? 0 : remaining());
    }
}
