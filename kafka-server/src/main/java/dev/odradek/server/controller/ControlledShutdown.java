package dev.odradek.server.controller;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ControlledShutdownRequest;
import dev.odradek.protocol.message.ControlledShutdownResponse;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.metadata.ControllerLink;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stopping broker's request that others take over its partitions. It must go on serving until this is done. */
public final class ControlledShutdown {
    private static final Logger LOG = LoggerFactory.getLogger(ControlledShutdown.class);
    private static final long POLL_MS = 200;

    /** Lets even a broker that is set never to retry hear one answer. */
    private static final long MIN_ANSWER_WAIT_MS = 5000;

    private final BrokerConfig config;
    private final int brokerId;
    private final LongSupplier brokerEpoch;
    private final ControllerLink controller;

    public ControlledShutdown(BrokerConfig config, int brokerId, LongSupplier brokerEpoch, ControllerLink controller) {
        this.config = config;
        this.brokerId = brokerId;
        this.brokerEpoch = brokerEpoch;
        this.controller = controller;
    }

    /** Blocks until the handover is done, or the time that the configured retries and their backoff add up to. */
    public void run() {
        if (!config.get(BrokerKeys.CONTROLLED_SHUTDOWN_ENABLE)) {
            return;
        }
        long patienceMs = config.get(BrokerKeys.CONTROLLED_SHUTDOWN_MAX_RETRIES)
                * config.get(BrokerKeys.CONTROLLED_SHUTDOWN_RETRY_BACKOFF_MS);
        long startNs = System.nanoTime();
        try {
            String obstacle = ask(patienceMs);
            while (obstacle != null) {
                long leftMs = patienceMs - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs);
                if (leftMs <= 0) {
                    LOG.warn("Stopping without a complete handover: {}", obstacle);
                    return;
                }
                Thread.sleep(POLL_MS);
                obstacle = ask(leftMs);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** What stands in the way, or null. */
    private @Nullable String ask(long timeoutMs) throws InterruptedException {
        ControlledShutdownResponse response;
        try {
            response = controller
                    .send(new ControlledShutdownRequest().brokerId(brokerId).brokerEpoch(brokerEpoch.getAsLong()))
                    .get(Math.max(timeoutMs, MIN_ANSWER_WAIT_MS), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            return "the controller did not answer";
        }
        // A broker without a registration has nothing left to hand over.
        if (response.errorCode() != ErrorCode.NONE && response.errorCode() != ErrorCode.BROKER_NOT_AVAILABLE) {
            return "the controller answered " + response.errorCode();
        }
        int remaining = response.remainingPartitions().size();
        return remaining == 0 ? null : remaining + " partitions have no other replica in sync";
    }
}
