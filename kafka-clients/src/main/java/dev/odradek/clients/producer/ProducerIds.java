package dev.odradek.clients.producer;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.KafkaException;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.InitProducerIdRequest;
import dev.odradek.protocol.message.InitProducerIdResponse;
import dev.odradek.record.RecordBatch;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Obtains the id under which batches are numbered. Epochs are raised by each partition on its own. */
final class ProducerIds {
    private final ClusterLinks links;
    private final long timeoutMs;
    private final Runnable onReady;
    private final Consumer<KafkaException> onRefused;
    private long id = RecordBatch.NO_PRODUCER_ID;
    private int firstEpoch;
    private boolean asking;

    ProducerIds(ClusterLinks links, long timeoutMs, Runnable onReady, Consumer<KafkaException> onRefused) {
        this.links = links;
        this.timeoutMs = timeoutMs;
        this.onReady = onReady;
        this.onRefused = onRefused;
    }

    /** Gives the queue an id other than the one it has. If there is none yet, asks for one and returns false. */
    boolean supply(PartitionQueue queue) {
        if (id != queue.producerId()) {
            queue.adopt(id, firstEpoch);
            return true;
        }
        if (!asking) {
            asking = true;
            links.loop()
                    .retry("asking for a producer id", Deadline.after(timeoutMs), this::ask)
                    .whenComplete(this::onAnswer);
        }
        return false;
    }

    private CompletableFuture<InitProducerIdResponse> ask() {
        InitProducerIdRequest request =
                new InitProducerIdRequest().transactionalId(null).transactionTimeoutMs(Integer.MAX_VALUE);
        return links.askAny(connection -> connection
                .send(request, links.requestTimeoutMs())
                .thenApply(response -> {
                    if (response.errorCode() == ErrorCode.CLUSTER_AUTHORIZATION_FAILED) {
                        throw Errors.of(
                                response.errorCode(),
                                "",
                                "The ACLs let this user write to no topic. Allow it Write on the topic.");
                    }
                    Errors.check(response.errorCode(), "A producer id for enable.idempotence");
                    return response;
                }));
    }

    private void onAnswer(InitProducerIdResponse response, @Nullable Throwable failure) {
        asking = false;
        if (failure == null) {
            id = response.producerId();
            firstEpoch = response.producerEpoch();
        } else if (!(failure instanceof TimeoutException)) {
            onRefused.accept(Errors.from(failure));
            return;
        }
        onReady.run();
    }
}
