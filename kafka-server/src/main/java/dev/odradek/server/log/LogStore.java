package dev.odradek.server.log;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.support.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The logs of a broker, over all its log directories. Thread-safe. {@link #lock} and {@link #load} throw
 * StartupException; they, {@link #open}, {@link #delete} and {@link #close} block on the disk.
 */
public final class LogStore {
    private static final Logger LOG = LoggerFactory.getLogger(LogStore.class);

    private final BrokerConfig config;
    private final LongSupplier clockMs;
    private final Cleaner cleaner;
    private final ProducerBudget producerBudget;
    private final UpkeepSchedule upkeep;
    private final List<LogDirectory> directories = new ArrayList<>();
    private final Placement placement = new Placement(directories);
    private final LogMoves moves = new LogMoves();
    private final LogLoading loading = new LogLoading(directories);
    private final Map<TopicPartition, PartitionLog> logs = new ConcurrentHashMap<>();
    /** Set if a directory was offline from the start, so that nobody knows which partitions it holds. */
    private boolean partlyUnknown;

    private boolean loaded;
    private boolean closed;

    private LogStore(BrokerConfig config, LongSupplier clockMs, OpenFiles openFiles) {
        this.config = config;
        this.clockMs = clockMs;
        this.cleaner = new Cleaner(config, this::logs, clockMs, Disk::rename);
        this.producerBudget = new ProducerBudget(config);
        this.upkeep = new UpkeepSchedule(config, openFiles, producerBudget, this::expireProducers);
    }

    /** Creates and locks the directories and reads whose they are. It changes no data. */
    public static LogStore lock(BrokerConfig config) {
        return lock(config, System::currentTimeMillis, new OpenFiles());
    }

    static LogStore lock(BrokerConfig config, LongSupplier clockMs, OpenFiles openFiles) {
        LogStore store = new LogStore(config, clockMs, openFiles);
        LogPolicies policies = new LogPolicies(config);
        config.logDirs()
                .forEach(path -> store.directories.add(
                        new LogDirectory(path, clockMs, openFiles, policies, store.producerBudget)));
        store.duringStart(store.loading::lock);
        return store;
    }

    /** The broker id on disk. */
    public OptionalInt brokerId() {
        return loading.owners().stream()
                .map(MetaProperties::brokerId)
                .filter(Objects::nonNull)
                .mapToInt(Integer::intValue)
                .findFirst();
    }

    /** The cluster id on disk. */
    public @Nullable String clusterId() {
        return loading.owners().stream()
                .map(MetaProperties::clusterId)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Call before {@link #load}. The logs of a directory that missed the run with this epoch are in doubt. */
    public void setFormerEpoch(long brokerEpoch) {
        directories.forEach(directory -> directory.setFormerEpoch(brokerEpoch));
    }

    /** Recovers the logs and starts the background work. A store that fails to load is closed. */
    public void load(int brokerId, String clusterId) {
        recover(brokerId, clusterId);
        online().forEach(upkeep::startChores);
        upkeep.startProducerExpiry();
        cleaner.start();
    }

    synchronized void recover(int brokerId, String clusterId) {
        int threads = Math.max(
                config.get(BrokerKeys.NUM_RECOVERY_THREADS_PER_DATA_DIR) * directories.size(),
                config.isSet(BrokerKeys.NUM_RECOVERY_THREADS_PER_DATA_DIR)
                        ? 1
                        : Runtime.getRuntime().availableProcessors());
        duringStart(() -> loading.recover(brokerId, clusterId, threads));
        directories.forEach(directory -> directory.logs().forEach(log -> logs.put(log.id(), log)));
        duringStart(() -> loading.resumeMoves(logs, moves));
        partlyUnknown = online().size() < directories.size();
        expireProducers();
        loaded = true;
    }

    /** Sets what hears that the last directory has failed, on whichever thread met that. */
    public void onFailure(Consumer<IOException> listener) {
        CompletableFuture.allOf(
                        directories.stream().map(it -> it.chores().failure()).toArray(CompletableFuture<?>[]::new))
                .thenRun(() ->
                        listener.accept(directories.get(0).chores().failure().join()));
    }

    /** Sets what runs, on a thread of its own, for each directory that is or goes offline. Its files close after that. */
    public void onDirectoryOffline(Runnable listener) {
        for (LogDirectory directory : directories) {
            Consumer<IOException> takeOffline = cause -> {
                LOG.error(
                        "{} is offline, and so are its replicas. Repair it and restart this broker: {}",
                        directory.path(),
                        cause.toString());
                listener.run();
                directory.abandon();
            };
            directory.chores().failure().thenAcceptAsync(takeOffline, Threads.pool("log-failure", 1));
        }
    }

    /** Those in the directories that are online, each once, even as it moves. */
    public Collection<PartitionLog> logs() {
        return online().stream()
                .flatMap(directory -> directory.logs().stream())
                .distinct()
                .toList();
    }

    /** Those that a {@link Restoration} has work in. */
    public List<PartitionLog> damagedLogs() {
        return online().stream().flatMap(it -> it.damagedLogs().stream()).toList();
    }

    /** Call after {@link #load}. */
    public void report(Metrics metrics) {
        LogGauges.register(metrics, directories, cleaner);
    }

    /** It blocks on the disks. */
    public List<DirectoryUsage> usage() {
        // Taken first, so that a move that ends meanwhile is not missed in both places.
        List<LogMove> underWay = moves.all();
        return directories.stream().map(it -> DirectoryUsage.of(it, underWay)).toList();
    }

    public FormerLogs formerLogs() {
        return new FormerLogs(this, directories, logs);
    }

    public LogMoves moves() {
        return moves;
    }

    /**
     * Begins, redirects or cancels a log's move, on the thread that drives the {@link #moves}. A partition that has no log is refused with REPLICA_NOT_AVAILABLE, but will be created at that path.
     */
    public synchronized void move(TopicPartition id, String path) {
        LogDirectory destination = placement.named(path);
        DirectoryNames.requireMovable(id);
        PartitionLog log = logs.get(id);
        if (log == null) {
            placement.wish(id, destination);
            throw new RefusedException(ErrorCode.REPLICA_NOT_AVAILABLE);
        }
        if (!log.directory().isOnline()) {
            throw new RefusedException(ErrorCode.KAFKA_STORAGE_ERROR);
        }
        moves.begin(log, destination);
    }

    /**
     * Whether a partition is, or may be, in a directory that is offline. It must then not be opened: an empty log in its
     * place could be elected, and the other replicas would follow it.
     */
    public synchronized boolean isOffline(TopicPartition id, boolean isNew) {
        PartitionLog log = logs.get(id);
        return log == null ? partlyUnknown && !isNew : !log.directory().isOnline();
    }

    public @Nullable PartitionLog find(TopicPartition id) {
        return logs.get(id);
    }

    /** As {@link PartitionLog#markLostRecords}, with one write for each directory. */
    public static void markLostRecords(List<PartitionLog> lacking) {
        lacking.forEach(log -> log.setDoubt(Doubt.LOST_RECORDS));
        lacking.stream()
                .map(PartitionLog::directory)
                .distinct()
                .forEach(directory -> directory.chores().attempt(directory::writeCheckpoints));
    }

    /** Zero if there is no such log, or it has no id yet. */
    public Uuid topicIdOf(TopicPartition id) {
        PartitionLog log = logs.get(id);
        return log == null ? Uuid.ZERO_UUID : log.topicId();
    }

    /** Whether the partition's directory belongs to another topic of the same name. */
    public boolean holdsOtherTopic(TopicPartition id, Uuid topicId) {
        Uuid held = topicIdOf(id);
        return !topicId.equals(held) && !topicId.equals(Uuid.ZERO_UUID) && !held.equals(Uuid.ZERO_UUID);
    }

    /**
     * Finds or creates logs, given each one's topic id or {@link Uuid#ZERO_UUID}. It leaves out a partition for which
     * it {@link #holdsOtherTopic}, and one whose disk has failed or has no room to create it.
     */
    public Map<TopicPartition, PartitionLog> open(Map<TopicPartition, Uuid> wanted) {
        return open(wanted, Set.of());
    }

    /** Touches none of the {@code stalled} directories, and leaves out the logs that are in them. */
    public synchronized Map<TopicPartition, PartitionLog> open(Map<TopicPartition, Uuid> wanted, Set<Path> stalled) {
        if (!loaded || closed) {
            throw new IllegalStateException("The logs are not loaded");
        }
        Map<LogDirectory, NewLogs> created = new HashMap<>();
        Map<PartitionLog, Uuid> lackingId = new HashMap<>();
        wanted.forEach((id, topicId) -> {
            PartitionLog log = logs.get(id);
            if (log == null) {
                create(id, topicId, stalled, created);
            } else if (!stalled.contains(log.logDir()) && !isOf(topicId, log) && !holdsOtherTopic(id, topicId)) {
                lackingId.put(log, topicId);
            }
        });
        Chores.forEachInParallel(created.values(), directories.size(), NewLogs::commit);
        Chores.forEachInParallel(
                lackingId.entrySet(),
                Chores.SYNC_THREADS,
                it -> it.getKey().directory().chores().attempt(() -> it.getKey().adoptTopicId(it.getValue())));
        Map<TopicPartition, PartitionLog> found = new HashMap<>();
        wanted.forEach((id, topicId) -> {
            PartitionLog log = logs.get(id);
            if (log != null && isOf(topicId, log) && log.directory().isOnline() && !stalled.contains(log.logDir())) {
                found.put(id, log);
            }
        });
        return found;
    }

    private static boolean isOf(Uuid topicId, PartitionLog log) {
        return topicId.equals(log.topicId()) || topicId.equals(Uuid.ZERO_UUID);
    }

    /**
     * Takes a log out at once, if there is one; its files go after file.delete.delay.ms. False if it is still there, or
     * may be, because of a failed disk.
     */
    public synchronized boolean delete(TopicPartition id) {
        PartitionLog log = closed ? null : logs.get(id);
        if (log == null) {
            return !partlyUnknown;
        }
        // A closed log stays in its directory, whatever a move was about to do.
        log.files().close();
        log.directory().chores().attempt(() -> {
            log.directory().delete(log);
            logs.remove(id);
        });
        return !logs.containsKey(id);
    }

    /** Syncs and unlocks. A directory is marked as stopped cleanly only if it was loaded and all of it is written. */
    public synchronized void close(long brokerEpoch) {
        if (closed) {
            return;
        }
        cleaner.stop();
        directories.forEach(directory -> directory.chores().stop());
        try {
            if (loaded) {
                Chores.forEachInParallel(
                        online(), directories.size(), directory -> closeCleanly(directory, brokerEpoch));
            }
        } finally {
            abandon();
        }
    }

    private static void closeCleanly(LogDirectory directory, long brokerEpoch) {
        try {
            Queue<UnsyncedFolder> unsynced = new ConcurrentLinkedQueue<>();
            Chores.inParallel(
                    directory.logs(),
                    Chores.SYNC_THREADS,
                    log -> log.closeCleanly().ifPresent(unsynced::add));
            UnsyncedFolder.commit(unsynced);
            directory.markCleanStop(brokerEpoch);
        } catch (IOException e) {
            LOG.error(
                    "{} could not be closed cleanly, so the next start will check it: {}",
                    directory.path(),
                    e.toString());
        }
    }

    /** Lets go of everything and writes nothing, as the end of the process would. */
    synchronized void abandon() {
        closed = true;
        upkeep.stopProducerExpiry();
        cleaner.stop();
        directories.forEach(LogDirectory::abandon);
    }

    void expireProducers() {
        producerBudget.sweep(logs(), clockMs.getAsLong());
    }

    List<LogDirectory> online() {
        return directories.stream().filter(LogDirectory::isOnline).toList();
    }

    private void create(TopicPartition id, Uuid topicId, Set<Path> stalled, Map<LogDirectory, NewLogs> created) {
        placement
                .choose(id, stalled)
                .ifPresent(directory -> directory.chores().attempt(() -> {
                    PartitionLog log = directory.create(id);
                    logs.put(id, log);
                    placement.onCreated(id);
                    created.computeIfAbsent(directory, NewLogs::new).add(log, topicId);
                }));
    }

    private void duringStart(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            abandon();
            throw e;
        }
    }
}
