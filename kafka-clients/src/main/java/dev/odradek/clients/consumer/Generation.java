package dev.odradek.clients.consumer;

import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Assignment;
import dev.odradek.common.KafkaException;
import dev.odradek.protocol.ErrorCode;
import org.jspecify.annotations.Nullable;

/** This consumer's place in its group between two rebalances. The loop learns how it ends; the application acts. */
final class Generation {
    /** It only ever gets worse. */
    enum Standing {
        CURRENT,
        /** A rebalance is due. The partitions are still this member's until it joins again. */
        OUTDATED,
        /** The group has gone on without this member. */
        LOST
    }

    /** For the commits of a consumer that chooses its own partitions. It never ends. */
    static final Generation OUTSIDE_THE_GROUP = none();

    final int id;
    final String memberId;
    final @Nullable String assignor;
    final Assignment share;

    private volatile Standing standing = Standing.CURRENT;
    private volatile @Nullable KafkaException fatal;

    Generation(int id, String memberId, @Nullable String assignor, Assignment share) {
        this.id = id;
        this.memberId = memberId;
        this.assignor = assignor;
        this.share = share;
    }

    /** Stands for the generation that a failed join did not reach. */
    static Generation none() {
        return new Generation(-1, "", null, ConsumerProtocol.NO_SHARE);
    }

    boolean isLost() {
        return standing == Standing.LOST;
    }

    Standing standing() {
        return standing;
    }

    /** What ended it, if joining again will not help. */
    @Nullable
    KafkaException fatal() {
        return fatal;
    }

    /** Only the loop calls this and the methods after it. */
    void worsen(Standing to) {
        if (to.compareTo(standing) > 0 && this != OUTSIDE_THE_GROUP) {
            standing = to;
        }
    }

    void fail(KafkaException cause) {
        fatal = cause;
        worsen(Standing.LOST);
    }

    /** Takes note of an error from the coordinator, and returns whether it is about the generation. */
    boolean endsWith(ErrorCode error) {
        Standing told = switch (error) {
            case REBALANCE_IN_PROGRESS -> Standing.OUTDATED;
            case ILLEGAL_GENERATION, UNKNOWN_MEMBER_ID -> Standing.LOST;
            default -> Standing.CURRENT;
        };
        worsen(told);
        return told != Standing.CURRENT;
    }
}
