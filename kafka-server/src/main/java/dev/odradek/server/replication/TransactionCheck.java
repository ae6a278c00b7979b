package dev.odradek.server.replication;

import dev.odradek.common.TopicPartition;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Asks a transaction's coordinator before its first write to a partition, since no marker would end any other. */
public interface TransactionCheck {
    /** For transaction.partition.verification.enable=false. */
    TransactionCheck TRUSTING = (id, producerId, producerEpoch, partition) -> CompletableFuture.completedFuture(true);

    /**
     * Completes if the partition is in that producer's open transaction. Otherwise it fails with a RefusedException
     * that is fit for the producer. It does not block.
     */
    CompletableFuture<?> verify(String transactionalId, long producerId, int producerEpoch, TopicPartition partition);

    /** This check while {@code enabled} holds, and otherwise {@link #TRUSTING}. */
    default TransactionCheck onlyWhile(BooleanSupplier enabled) {
        return (id, producerId, producerEpoch, partition) ->
                (enabled.getAsBoolean() ? this : TRUSTING).verify(id, producerId, producerEpoch, partition);
    }
}
