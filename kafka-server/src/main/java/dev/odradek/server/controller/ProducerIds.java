package dev.odradek.server.controller;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.AllocateProducerIdsRequest;
import dev.odradek.protocol.message.AllocateProducerIdsResponse;
import dev.odradek.server.metadata.ControllerLink;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Hands out producer ids from the block that the controller last gave this broker. Thread-safe. */
public final class ProducerIds {
    private static final long BLOCK_WAIT_MS = 2000;

    private final int brokerId;
    private final LongSupplier brokerEpoch;
    private final ControllerLink controller;
    private long nextId;
    private long endId;

    /** Says whether a block came. */
    private CompletableFuture<Boolean> refill = CompletableFuture.completedFuture(false);

    public ProducerIds(int brokerId, LongSupplier brokerEpoch, ControllerLink controller) {
        this.brokerId = brokerId;
        this.brokerEpoch = brokerEpoch;
        this.controller = controller;
    }

    /** Fails with COORDINATOR_LOAD_IN_PROGRESS, which every client retries, if no block comes soon. */
    public synchronized CompletableFuture<Long> next() {
        if (nextId < endId) {
            return CompletableFuture.completedFuture(nextId++);
        }
        if (refill.isDone()) {
            refill = controller
                    .send(new AllocateProducerIdsRequest().brokerId(brokerId).brokerEpoch(brokerEpoch.getAsLong()))
                    .handle((response, failure) -> adopt(response));
        }
        return refill.copy()
                .completeOnTimeout(false, BLOCK_WAIT_MS, TimeUnit.MILLISECONDS)
                .thenCompose(refilled -> refilled
                        ? next()
                        : CompletableFuture.failedFuture(new RefusedException(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS)));
    }

    private synchronized boolean adopt(@Nullable AllocateProducerIdsResponse block) {
        if (block == null || block.errorCode() != ErrorCode.NONE) {
            return false;
        }
        nextId = block.producerIdStart();
        endId = nextId + block.producerIdLen();
        return nextId < endId;
    }
}
