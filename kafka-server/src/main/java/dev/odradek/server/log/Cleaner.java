package dev.odradek.server.log;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.CleanerKeys;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that compact a broker's logs. They work in rounds, so that every log that is due gets its turn. */
final class Cleaner {
    private static final Logger LOG = LoggerFactory.getLogger(Cleaner.class);

    /** A backoff of 0 must not make an idle thread spin. */
    private static final long MIN_BACKOFF_MS = 10;

    private static final long FIRST_RETRY_MS = 1000;
    private static final long LONGEST_RETRY_MS = 600_000;
    private static final int HEAP_SHARE = 4;

    /** What is remembered of a compacted log. While it is claimed, only the thread that cleans it touches the rest. */
    private static final class Entry {
        final PartitionLog log;
        volatile boolean claimed;

        @Nullable
        Horizons horizons;

        double urgency;
        volatile long retryDelayMs;
        long notBeforeMs;

        Entry(PartitionLog log) {
            this.log = log;
        }
    }

    /** The settings under which one generation of threads works. */
    private record Tuning(int threads, long memoryBytes, long backoffMs, double bytesPerSecond) {
        static Tuning of(BrokerConfig config) {
            return new Tuning(
                    config.get(CleanerKeys.LOG_CLEANER_ENABLE) ? config.get(CleanerKeys.LOG_CLEANER_THREADS) : 0,
                    Cleaner.memoryBytes(config),
                    Math.max(MIN_BACKOFF_MS, config.get(CleanerKeys.LOG_CLEANER_BACKOFF_MS)),
                    config.get(CleanerKeys.LOG_CLEANER_IO_MAX_BYTES_PER_SECOND));
        }

        int memoryBytesPerThread() {
            return (int) Math.min(memoryBytes / Math.max(1, threads), Integer.MAX_VALUE);
        }
    }

    private final BrokerConfig config;
    private final Supplier<Collection<PartitionLog>> logs;
    private final LongSupplier clockMs;
    private final Disk.Renamer renamer;
    private final Map<PartitionLog, Entry> entries = new ConcurrentHashMap<>();
    private final Queue<Entry> round = new ArrayDeque<>();
    private volatile long lookedAtMs;
    private volatile long latestPassMs;

    /** Also the lock of starts and stops, since the threads that a stop waits for take this object's. */
    private final List<Thread> threads = new ArrayList<>();

    private volatile Tuning tuning;
    private volatile Throttle throttle;
    private boolean running;

    Cleaner(BrokerConfig config, Supplier<Collection<PartitionLog>> logs, LongSupplier clockMs, Disk.Renamer renamer) {
        this.config = config;
        this.logs = logs;
        this.clockMs = clockMs;
        this.renamer = renamer;
        lookedAtMs = clockMs.getAsLong();
        tuning = Tuning.of(config);
        throttle = new Throttle(tuning.bytesPerSecond);
        config.onChange(this::retune);
    }

    void start() {
        synchronized (threads) {
            running = true;
            tuning = Tuning.of(config);
            Throttle shared = new Throttle(tuning.bytesPerSecond);
            throttle = shared;
            if (tuning.threads == 0) {
                LOG.warn("Compaction is turned off, so compacted topics, the internal ones among them, grow for ever");
            }
            for (int i = 0; i < tuning.threads; i++) {
                Thread thread = new Thread(() -> work(shared), "log-cleaner-" + i);
                thread.setDaemon(true);
                threads.add(thread);
                thread.start();
            }
        }
    }

    /** Waits for the passes to give up. They are not interrupted, since that would close shared files. */
    void stop() {
        synchronized (threads) {
            running = false;
            throttle.stop();
            try {
                for (Thread thread : threads) {
                    thread.join(TimeUnit.MINUTES.toMillis(1));
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            threads.clear();
        }
    }

    /** Starts over, so that no pass or pause goes on under the old settings. */
    private void retune() {
        synchronized (threads) {
            if (running && !Tuning.of(config).equals(tuning)) {
                stop();
                start();
            }
        }
    }

    /** Gives the next log its turn. False if none is due. */
    boolean cleanNext() {
        Entry entry = claimNext();
        if (entry == null) {
            return false;
        }
        CleaningPlan plan = plan(entry);
        try {
            if (plan != null) {
                long startMs = clockMs.getAsLong();
                makeDurable(plan);
                entry.horizons = new CleaningPass(plan, throttle, renamer)
                        .run(tuning.memoryBytesPerThread(), clockMs.getAsLong());
                entry.retryDelayMs = 0;
                latestPassMs = clockMs.getAsLong() - startMs;
            }
        } catch (IOException | RuntimeException | InternalError e) {
            // The last is how the JVM reports that the file of a mapped batch was cut or could not be read.
            onFailure(entry, e, plan != null && plan.isOutdated());
        } finally {
            entry.claimed = false;
        }
        return true;
    }

    /** Those whose latest compaction failed. */
    Stream<PartitionLog> failingLogs() {
        return entries.values().stream().filter(entry -> entry.retryDelayMs > 0).map(entry -> entry.log);
    }

    long msSinceLastLook() {
        return clockMs.getAsLong() - lookedAtMs;
    }

    long latestPassMs() {
        return latestPassMs;
    }

    private void work(Throttle untilStopped) {
        long pauseMs = tuning.backoffMs;
        while (untilStopped.pause(pauseMs, TimeUnit.MILLISECONDS)) {
            pauseMs = cleanNext() ? 0 : tuning.backoffMs;
        }
    }

    private synchronized @Nullable Entry claimNext() {
        lookedAtMs = clockMs.getAsLong();
        if (round.isEmpty()) {
            beginRound();
        }
        Entry entry = round.poll();
        if (entry != null) {
            entry.claimed = true;
        }
        return entry;
    }

    private void beginRound() {
        entries.values().removeIf(entry -> entry.log.contents().isClosed());
        List<Entry> due = new ArrayList<>();
        for (PartitionLog log : logs.get()) {
            Entry entry = log.compaction() == null ? null : entries.computeIfAbsent(log, Entry::new);
            if (entry != null && !entry.claimed && clockMs.getAsLong() >= entry.notBeforeMs && plan(entry) != null) {
                due.add(entry);
            }
        }
        due.sort(Comparator.comparingDouble(entry -> -entry.urgency));
        round.addAll(due);
    }

    private @Nullable CleaningPlan plan(Entry entry) {
        try {
            long nowMs = clockMs.getAsLong();
            entry.log.rollIfOverdue(nowMs);
            CleaningPlan plan = CleaningPlan.of(entry.log, entry.horizons, nowMs);
            entry.urgency = plan == null ? 0 : plan.urgency();
            return plan;
        } catch (IOException | RuntimeException e) {
            onFailure(entry, e, entry.log.contents().isClosed());
            return null;
        }
    }

    /**
     * A record may only go for a later one that a loss of power cannot take too. The checkpoint keeps a recovery from
     * taking the gaps for losses, and from deriving leader epochs from what is left.
     */
    private static void makeDurable(CleaningPlan plan) {
        LogDirectory directory = plan.log().directory();
        LogFiles files = plan.log().files();
        try {
            if (files.recoveryPoint() < plan.endOffset()) {
                files.sync(false);
            }
            directory.writeCheckpoints();
        } catch (IOException e) {
            if (plan.isOutdated()) {
                throw new CancellationException();
            }
            throw directory.chores().failed(e);
        }
    }

    private void onFailure(Entry entry, Throwable cause, boolean logChanged) {
        if (logChanged || cause instanceof CancellationException || cause instanceof SegmentGoneException) {
            LOG.debug("The compaction of {} was overtaken by a change to the log", entry.log.id());
            entry.notBeforeMs = clockMs.getAsLong() + tuning.backoffMs;
            return;
        }
        if (cause instanceof RefusedException refusal && refusal.error() == ErrorCode.CORRUPT_MESSAGE) {
            entry.log.damage().suspect(0, Long.MAX_VALUE);
        }
        entry.retryDelayMs = Math.min(LONGEST_RETRY_MS, Math.max(FIRST_RETRY_MS, 2 * entry.retryDelayMs));
        entry.notBeforeMs = clockMs.getAsLong() + entry.retryDelayMs;
        LOG.error(
                "Could not compact {}, which grows until a try succeeds. The next is in {} s or more: {}",
                entry.log.id(),
                entry.retryDelayMs / 1000,
                cause.toString());
        LOG.debug("The cause", cause);
    }

    private static long memoryBytes(BrokerConfig config) {
        long wanted = config.get(CleanerKeys.LOG_CLEANER_DEDUPE_BUFFER_SIZE);
        long allowed = Runtime.getRuntime().maxMemory() / HEAP_SHARE;
        if (wanted > allowed && config.isSet(CleanerKeys.LOG_CLEANER_DEDUPE_BUFFER_SIZE)) {
            LOG.warn(
                    "{} is held to {} bytes, a quarter of the heap. Raise -Xmx in KAFKA_HEAP_OPTS to use more",
                    CleanerKeys.LOG_CLEANER_DEDUPE_BUFFER_SIZE,
                    allowed);
        }
        return Math.min(wanted, allowed);
    }
}
