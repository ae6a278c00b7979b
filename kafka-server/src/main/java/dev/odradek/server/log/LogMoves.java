package dev.odradek.server.log;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker's moves between its log directories, oldest first. One thread at a time changes and drives them. */
public final class LogMoves {
    private static final Logger LOG = LoggerFactory.getLogger(LogMoves.class);

    /** Its lock is never held across I/O. */
    private final Map<TopicPartition, LogMove> moves = new LinkedHashMap<>();

    LogMoves() {}

    /** Ends those that cannot go on, and gives the one whose turn it is. */
    public @Nullable LogMove next() {
        all().forEach(LogMove::checkPossible);
        synchronized (moves) {
            moves.values().removeIf(LogMove::isOver);
            return moves.values().stream().findFirst().orElse(null);
        }
    }

    List<LogMove> all() {
        synchronized (moves) {
            return moves.values().stream().filter(move -> !move.isOver()).toList();
        }
    }

    /** Replaces any move of the log that leads elsewhere. The directory that holds the log only cancels. */
    void begin(PartitionLog log, LogDirectory destination) {
        LogMove earlier = find(log.id());
        if (earlier != null && earlier.destination() == destination) {
            return;
        }
        boolean stays = destination == log.directory();
        long bytes = CleaningPlan.bytesOf(log.contents().segments().all());
        if (!stays && !destination.space().hasSpare(bytes)) {
            LOG.warn("Cannot move {} to {}, which has no room for its {} bytes", log.id(), destination.path(), bytes);
            throw new RefusedException(ErrorCode.KAFKA_STORAGE_ERROR);
        }
        if (earlier != null) {
            LOG.info(
                    "Cancelling the move of {} to {}",
                    log.id(),
                    earlier.destination().path());
            earlier.cancel();
        }
        if (!stays) {
            try {
                add(log, FutureFolder.create(log, destination));
            } catch (IOException e) {
                destination.chores().failed(e);
                throw new RefusedException(ErrorCode.KAFKA_STORAGE_ERROR);
            }
        }
    }

    /** Takes up a move that a start has found. */
    void resume(PartitionLog log, FutureFolder folder) throws IOException {
        if (folder.directory() == log.directory() || find(log.id()) != null || isOfAnotherTopic(folder, log)) {
            folder.discard();
        } else {
            folder.markIncomplete();
            add(log, folder);
        }
    }

    private static boolean isOfAnotherTopic(FutureFolder folder, PartitionLog log) throws IOException {
        Uuid topicId = TopicIdFile.read(folder.path());
        return !topicId.equals(Uuid.ZERO_UUID) && !topicId.equals(log.topicId());
    }

    private @Nullable LogMove find(TopicPartition id) {
        LogMove move;
        synchronized (moves) {
            move = moves.get(id);
        }
        if (move != null) {
            move.checkPossible();
        }
        return move == null || move.isOver() ? null : move;
    }

    private void add(PartitionLog log, FutureFolder folder) {
        LOG.info(
                "Moving {} from {} to {}",
                log.id(),
                log.logDir(),
                folder.directory().path());
        LogMove move = new LogMove(log, folder);
        synchronized (moves) {
            moves.put(log.id(), move);
        }
    }
}
