package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ClientLoop;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.producer.PartitionQueue.Entry;
import dev.odradek.common.KafkaException;
import dev.odradek.common.Node;
import dev.odradek.common.errors.InvalidMetadataException;
import dev.odradek.common.errors.LeaderNotAvailableException;
import dev.odradek.network.Alarm;
import io.netty.buffer.ByteBuf;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The half of the producer that runs on the loop: it takes batches to their leaders and ends each exactly once. A
 * partition is looked at only when something has happened to it, and then waits in line at its leader.
 */
final class Sender {
    /** The partitions that have a batch for one broker, and its requests that await an answer. */
    private static final class Line {
        final Set<PartitionQueue> waiting = new LinkedHashSet<>();
        int inFlight;
    }

    private final DeliveryRules rules;
    private final ClusterLinks links;
    private final ClientLoop loop;
    private final BufferMemory memory;
    private final ProducerMetrics metrics;
    private final Leaders leaders;
    private final ProducerIds producerIds;
    private final Alarm alarm;
    private final Map<Node, Line> lines = new HashMap<>();

    /** Both are oldest first, and all batches get the same times, so only their heads need a timer. */
    private final Map<ProducerBatch, Entry> unfinished = new LinkedHashMap<>();

    private final Set<Entry> lingering = new LinkedHashSet<>();

    private @Nullable TransactionSteps transaction;
    private boolean sendScheduled;
    private volatile boolean closing;
    private volatile @Nullable KafkaException latestFailure;
    private @Nullable KafkaException aborted;

    Sender(
            ClientSettings settings,
            DeliveryRules rules,
            ClusterLinks links,
            BufferMemory memory,
            ProducerMetrics metrics,
            Consumer<ClusterLayout> onLayout) {
        this.rules = rules;
        this.links = links;
        this.loop = links.loop();
        this.memory = memory;
        this.metrics = metrics;
        this.leaders = new Leaders(settings, rules, links, onLayout, this::offerAll);
        this.producerIds = new ProducerIds(links, rules.timeoutMs(), this::offerAll, this::failAll);
        this.alarm = new Alarm(loop.eventLoop(), this::onAlarm);
    }

    /** Before the first batch: from then on a batch goes only when its transaction allows. */
    void sendWithin(TransactionSteps steps) {
        transaction = steps;
    }

    /** The transaction has failed, or has cleared more partitions. */
    void reviewSoon() {
        loop.execute(() -> {
            List.copyOf(unfinished.values()).forEach(this::giveUpIfTransactionFailed);
            offerAll();
        });
    }

    /** A batch in flight gets its answer first. */
    private void giveUpIfTransactionFailed(Entry entry) {
        KafkaException cause = transaction == null ? null : transaction.failure();
        if (cause != null && !entry.isInFlight()) {
            fail(entry, cause);
        }
    }

    /** From any thread, in the order of the partition. Unless it throws, the batch will be completed. */
    void submit(ProducerBatch batch) {
        requireOpen();
        if (!loop.execute(() -> accept(batch))) {
            throw closed();
        }
    }

    void requireOpen() {
        if (closing) {
            throw closed();
        }
    }

    private static IllegalStateException closed() {
        return new IllegalStateException("The producer is closed");
    }

    /** From any thread: the batch is full and need not linger. */
    void hurry(ProducerBatch batch) {
        loop.execute(() -> {
            Entry entry = unfinished.get(batch);
            if (entry != null) {
                makeDue(entry);
            }
        });
    }

    /** From any thread: a send waits for the memory that the lingering batches hold. */
    void hurryAll() {
        loop.execute(this::endLingering);
    }

    /** From any thread: keeps the topic's metadata fresh, as a batch for it does. */
    void noteUse(String topic) {
        loop.execute(() -> leaders.noteUse(topic, Deadline.nowMs()));
    }

    /** From any thread. Completes when all batches submitted so far have. */
    CompletableFuture<?> flush() {
        CompletableFuture<Boolean> flushed = new CompletableFuture<>();
        boolean running = loop.execute(() -> {
            endLingering();
            CompletableFuture.allOf(unfinished.keySet().stream()
                            .map(ProducerBatch::result)
                            .toArray(CompletableFuture<?>[]::new))
                    .thenRun(() -> flushed.complete(true));
        });
        return running ? flushed : CompletableFuture.allOf();
    }

    /** From any thread. Flushes until the deadline, and then fails what is left. */
    void close(Deadline deadline, Runnable afterFlush) {
        closing = true;
        loop.awaitQuietly(flush(), deadline);
        afterFlush.run();
        loop.execute(() -> {
            aborted = new KafkaException("The producer was closed before the record was acknowledged");
            failAll(aborted);
        });
        links.close();
    }

    /** From any thread: why batches are held up, if the last try failed. */
    @Nullable
    KafkaException latestFailure() {
        return latestFailure != null ? latestFailure : leaders.failure();
    }

    void learn(ClusterLayout cluster) {
        leaders.onLookUp(cluster, Deadline.nowMs());
    }

    private void accept(ProducerBatch batch) {
        long nowMs = Deadline.nowMs();
        leaders.noteUse(batch.partition().topic(), nowMs);
        Entry entry = leaders.queue(batch.partition()).add(batch, nowMs);
        unfinished.put(batch, entry);
        KafkaException refusal =
                aborted != null || transaction == null ? aborted : transaction.admit(batch.partition());
        if (refusal != null) {
            fail(entry, refusal);
        } else if (rules.lingerMs() == 0 || closing || memory.isShort() || batch.isFull()) {
            makeDue(entry);
            alarm.ringBy(nowMs + rules.timeoutMs());
        } else {
            lingering.add(entry);
            alarm.ringBy(nowMs + rules.lingerMs());
        }
    }

    private void endLingering() {
        List.copyOf(lingering).forEach(this::makeDue);
    }

    private void makeDue(Entry entry) {
        lingering.remove(entry);
        entry.makeDue();
        offer(entry.queue);
    }

    private void onAlarm() {
        long nowMs = Deadline.nowMs();
        for (Entry oldest = first(lingering); oldest != null; oldest = first(lingering)) {
            if (nowMs < oldest.createdMs + rules.lingerMs()) {
                alarm.ringBy(oldest.createdMs + rules.lingerMs());
                break;
            }
            makeDue(oldest);
        }
        for (Entry oldest = first(unfinished.values()); oldest != null; oldest = first(unfinished.values())) {
            if (nowMs < oldest.createdMs + rules.timeoutMs()) {
                alarm.ringBy(oldest.createdMs + rules.timeoutMs());
                break;
            }
            fail(
                    oldest,
                    Errors.timeout(
                            rules.timeoutMs(), "delivering to " + oldest.batch.partition(), holdUp(oldest.queue)));
        }
    }

    private static <T> @Nullable T first(Collection<T> items) {
        return items.isEmpty() ? null : items.iterator().next();
    }

    private @Nullable KafkaException holdUp(PartitionQueue queue) {
        if (queue.leader() == null && leaders.failure() == null) {
            return new LeaderNotAvailableException("the partition has no leader");
        }
        if (queue.needsProducerId()) {
            return loop.latestFailure();
        }
        return queue.lastFailure() != null ? queue.lastFailure() : leaders.failure();
    }

    private void offerAll() {
        unfinished.values().forEach(entry -> offer(entry.queue));
    }

    /** Puts the partition in line at its leader, if it has something to send and all that this takes. */
    private void offer(PartitionQueue queue) {
        long nowMs = Deadline.nowMs();
        Entry next = queue.sendable(nowMs);
        if (next == null || aborted != null) {
            return;
        }
        Node leader = queue.leader();
        if (leader == null) {
            leaders.refresh(next.batch.partition().topic(), nowMs);
        } else if (isCleared(next)) {
            lines.computeIfAbsent(leader, broker -> new Line()).waiting.add(queue);
            sendSoon();
        }
    }

    /** Whether the batch has the producer id that it needs and, in a transaction, the coordinator's consent. */
    private boolean isCleared(Entry entry) {
        return transaction != null
                ? transaction.clear(entry.queue, entry.batch.partition())
                : !entry.queue.needsProducerId() || producerIds.supply(entry.queue);
    }

    /** After the tasks that are already waiting, so that their batches share requests. */
    private void sendSoon() {
        if (!sendScheduled) {
            sendScheduled = true;
            loop.execute(this::sendWaiting);
        }
    }

    private void sendWaiting() {
        sendScheduled = false;
        for (Node broker : List.copyOf(lines.keySet())) {
            Line line = requireNonNull(lines.get(broker));
            while (line.inFlight < rules.maxInFlight() && !line.waiting.isEmpty()) {
                send(broker, line, fill(broker, line));
            }
        }
    }

    private ProduceCall fill(Node broker, Line line) {
        ProduceCall call = new ProduceCall();
        long nowMs = Deadline.nowMs();
        for (PartitionQueue queue = first(line.waiting); queue != null; queue = first(line.waiting)) {
            Entry next = broker.equals(queue.leader()) ? queue.sendable(nowMs) : null;
            Entry entry = next != null && isCleared(next) ? next : null;
            if (entry != null) {
                entry.batch.seal();
                if (!call.isEmpty() && call.sizeInBytes() + entry.batch.sizeInBytes() > rules.maxRequestBytes()) {
                    break;
                }
            }
            line.waiting.remove(queue);
            if (entry != null) {
                encode(entry, call, nowMs);
            }
        }
        return call;
    }

    private void encode(Entry entry, ProduceCall call, long nowMs) {
        try {
            ByteBuf bytes = entry.queue.send(entry);
            call.add(entry, bytes);
            metrics.onBatchSent(entry.batch, bytes.readableBytes(), entry.isRetry(), nowMs - entry.createdMs);
        } catch (RuntimeException | LinkageError e) { // A codec's native library may not load.
            fail(entry, new KafkaException("Cannot compress a batch: " + e, e));
        }
    }

    private void send(Node broker, Line line, ProduceCall call) {
        if (call.isEmpty()) {
            return;
        }
        List<Entry> entries = call.entries();
        line.inFlight++;
        long sentMs = Deadline.nowMs();
        metrics.onRequest(call.recordCount(), call.sizeInBytes());
        var answer = call.send(links.link(broker, ClusterLinks.Lane.DATA), rules, links.requestTimeoutMs());
        leaders.expect(broker, answer);
        answer.thenAccept(outcomes -> {
            line.inFlight--;
            metrics.onRequestEnded(Deadline.nowMs() - sentMs);
            entries.forEach(entry -> onResult(entry, outcomes.apply(entry.batch.partition())));
            sendSoon();
        });
        entries.forEach(entry -> offer(entry.queue));
    }

    private void onResult(Entry entry, Outcome outcome) {
        long nowMs = Deadline.nowMs();
        PartitionQueue queue = entry.queue;
        if (outcome.isTooLarge() && entry.batch.pieces().length() > 1) {
            metrics.onSplit();
        }
        queue.onResult(entry, outcome, nowMs);
        latestFailure = queue.lastFailure();
        if (outcome.failure() instanceof InvalidMetadataException) {
            leaders.refresh(entry.batch.partition().topic(), nowMs);
        }
        if (queue.pausedUntilMs() > nowMs) {
            loop.schedule(() -> offer(queue), queue.pausedUntilMs() - nowMs);
        }
        giveUpIfTransactionFailed(entry);
        finishSettled(queue);
    }

    private void failAll(KafkaException cause) {
        List.copyOf(unfinished.values()).forEach(entry -> fail(entry, cause));
    }

    private void fail(Entry entry, KafkaException cause) {
        entry.queue.settle(entry, Outcome.failed(cause));
        finishSettled(entry.queue);
    }

    private void finishSettled(PartitionQueue queue) {
        for (Entry entry = queue.pollFinished(); entry != null; entry = queue.pollFinished()) {
            unfinished.remove(entry.batch);
            lingering.remove(entry);
            memory.free(entry.batch.reservedBytes());
            entry.batch.seal();
            metrics.onBatchEnded(
                    entry.batch.partition().topic(), entry.batch.pieces().failedRecords(entry.outcome()));
            if (transaction != null) {
                transaction.onBatchEnded(entry);
            }
            entry.batch.complete(entry.outcome());
        }
        offer(queue);
    }
}
