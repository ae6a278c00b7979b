package dev.odradek.tools.mirror;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.consumer.Consumer;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.Producer;
import dev.odradek.common.serialization.ByteArrayDeserializer;
import dev.odradek.common.serialization.ByteArraySerializer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the streams. They share one producer, whose memory is therefore the bound on all that is in flight. */
public final class Mirror {
    private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(5);

    private final MirrorPlan plan;
    private final String group;
    private final TargetTopics targets;
    private final Failures failures;
    private volatile boolean stopping;

    public Mirror(MirrorPlan plan, String group, Admin source, Admin target) {
        this.plan = plan;
        this.group = group;
        this.targets = new TargetTopics(source, target, plan.warn());
        this.failures = new Failures(plan.skipRefused(), plan.warn());
    }

    /** Returns once all streams have committed and left, after {@link #stop} or with the failure that ended them. */
    public Optional<String> run() throws InterruptedException {
        Producer<byte[], byte[]> producer =
                new KafkaProducer<>(plan.settings().producer(), new ByteArraySerializer(), new ByteArraySerializer());
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < plan.streams(); i++) {
            int stream = i;
            Thread thread = new Thread(() -> runStream(stream, producer), "mirror-" + stream);
            thread.setUncaughtExceptionHandler((ended, cause) -> failures.onFatal(cause));
            thread.start();
            threads.add(thread);
        }
        for (Thread thread : threads) {
            thread.join();
        }
        producer.close(Duration.ZERO);
        if (failures.skipped() > 0) {
            plan.warn().accept("Records skipped in all: " + failures.skipped() + ".");
        }
        return failures.fatal();
    }

    /** From any thread. */
    public void stop() {
        stopping = true;
    }

    private void runStream(int stream, Producer<byte[], byte[]> producer) {
        Consumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                plan.settings().consumer(group, stream), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        try {
            new MirrorStream(consumer, new Outbox(producer, failures), targets, plan)
                    .copyUntil(() -> stopping || failures.isFatal());
        } catch (RuntimeException e) {
            failures.onFatal(e); // Before closing, which may fail in its turn.
        } finally {
            consumer.close(LEAVE_TIMEOUT);
        }
    }
}
