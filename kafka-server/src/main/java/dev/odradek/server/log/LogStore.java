package dev.odradek.server.log;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.support.StartupException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.Set;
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

    private static final long BACKLOG_PERIOD_MS = 500;
    private static final long SYNC_PERIOD_MS = 10_000;
    private static final long IDLE_FILE_PERIOD_MS = 30_000;
    private static final long MAX_PRODUCER_EXPIRY_PERIOD_MS = 600_000;

    /** These threads wait for syncs, which a file system commits together. */
    private static final int SYNC_THREADS = 32;

    private final BrokerConfig config;
    private final Chores chores;
    private final OpenFiles openFiles;
    private final ProducerBudget producerBudget;
    private final List<LogDirectory> directories = new ArrayList<>();
    private final List<MetaProperties> owners = new ArrayList<>();
    private final Map<TopicPartition, PartitionLog> logs = new ConcurrentHashMap<>();
    private boolean loaded;
    private boolean closed;

    private LogStore(BrokerConfig config, LongSupplier clockMs, OpenFiles openFiles) {
        this.config = config;
        this.chores = new Chores(clockMs);
        this.openFiles = openFiles;
        this.producerBudget = new ProducerBudget(config);
    }

    /** Creates and locks the directories and reads whose they are. It changes no data. */
    public static LogStore lock(BrokerConfig config) {
        return lock(config, System::currentTimeMillis, new OpenFiles());
    }

    static LogStore lock(BrokerConfig config, LongSupplier clockMs, OpenFiles openFiles) {
        LogStore store = new LogStore(config, clockMs, openFiles);
        LogPolicy defaultPolicy = LogPolicy.of(config.topicSettings(Map.of()));
        store.duringStart(() -> {
            for (Path path : config.logDirs()) {
                store.directories.add(
                        new LogDirectory(path, store.chores, openFiles, defaultPolicy, store.producerBudget));
                store.owners.add(MetaProperties.read(path));
            }
        });
        return store;
    }

    /** The broker id on disk. */
    public OptionalInt brokerId() {
        return owners.stream()
                .map(MetaProperties::brokerId)
                .filter(Objects::nonNull)
                .mapToInt(Integer::intValue)
                .findFirst();
    }

    /** The cluster id on disk. */
    public @Nullable String clusterId() {
        return owners.stream()
                .map(MetaProperties::clusterId)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Recovers the logs and starts the background work. A store that fails to load is closed. */
    public void load(int brokerId, String clusterId) {
        recover(brokerId, clusterId);
        chores.every(BACKLOG_PERIOD_MS, this::writeBacklogs);
        chores.every(SYNC_PERIOD_MS, this::syncClosedSegments);
        chores.every(config.get(BrokerKeys.REPLICA_HIGH_WATERMARK_CHECKPOINT_INTERVAL_MS), this::writeCheckpoints);
        chores.every(config.get(BrokerKeys.LOG_RETENTION_CHECK_INTERVAL_MS), this::applyRetention);
        chores.every(
                Math.min(config.get(BrokerKeys.PRODUCER_ID_EXPIRATION_MS), MAX_PRODUCER_EXPIRY_PERIOD_MS),
                this::expireProducers);
        chores.every(BACKLOG_PERIOD_MS, () -> {
            if (producerBudget.isTight()) {
                expireProducers();
            }
        });
        chores.every(IDLE_FILE_PERIOD_MS, openFiles::closeIdle);
    }

    synchronized void recover(int brokerId, String clusterId) {
        int threads = Math.max(
                config.get(BrokerKeys.NUM_RECOVERY_THREADS_PER_DATA_DIR) * directories.size(),
                config.isSet(BrokerKeys.NUM_RECOVERY_THREADS_PER_DATA_DIR)
                        ? 1
                        : Runtime.getRuntime().availableProcessors());
        duringStart(() -> {
            owners.forEach(owner -> owner.requireOwner(brokerId, clusterId));
            Map<TopicPartition, LogDirectory> homes = survey();
            Queue<LogRecovery> recoveries = new ConcurrentLinkedQueue<>();
            Chores.inParallel(
                    homes.entrySet(), threads, home -> recoveries.add(new LogRecovery(home.getKey(), home.getValue())));
            for (MetaProperties owner : owners) {
                owner.writeIfIncomplete(brokerId, clusterId);
            }
            for (LogDirectory directory : directories) {
                directory.beginChanges();
            }
            Chores.inParallel(recoveries, threads, recovery -> {
                PartitionLog log = recovery.recover();
                logs.put(log.id(), log);
            });
            writeCheckpoints();
        });
        expireProducers();
        loaded = true;
    }

    /** Sets what hears of the first failed write, on whichever thread met it. The logs cannot be trusted after it. */
    public void onFailure(Consumer<IOException> listener) {
        chores.onFailure(listener);
    }

    public Collection<PartitionLog> logs() {
        return Collections.unmodifiableCollection(logs.values());
    }

    /**
     * Finds or creates logs, given each one's topic id or {@link Uuid#ZERO_UUID}. A partition whose directory belongs to
     * another topic of the same name is left out of the result.
     */
    public synchronized Map<TopicPartition, PartitionLog> open(Map<TopicPartition, Uuid> wanted) {
        if (!loaded || closed) {
            throw new IllegalStateException("The logs are not loaded");
        }
        Map<TopicPartition, PartitionLog> found = new HashMap<>();
        Map<PartitionLog, Uuid> lackingId = new HashMap<>();
        Set<LogDirectory> grown = new HashSet<>();
        try {
            for (Map.Entry<TopicPartition, Uuid> entry : wanted.entrySet()) {
                PartitionLog log = logs.get(entry.getKey());
                if (log == null) {
                    log = create(entry.getKey());
                    grown.add(log.directory());
                }
                Uuid topicId = entry.getValue();
                if (topicId.equals(log.topicId()) || topicId.equals(Uuid.ZERO_UUID)) {
                    found.put(log.id(), log);
                } else if (log.topicId().equals(Uuid.ZERO_UUID)) {
                    found.put(log.id(), log);
                    lackingId.put(log, topicId);
                }
            }
            Chores.inParallel(
                    lackingId.entrySet(), SYNC_THREADS, each -> each.getKey().adoptTopicId(each.getValue()));
            for (LogDirectory directory : grown) {
                Disk.sync(directory.path());
            }
        } catch (IOException e) {
            throw chores.failed(e);
        }
        return found;
    }

    /** Takes a log out at once, if there is one; its files go after file.delete.delay.ms. */
    public synchronized void delete(TopicPartition id) {
        PartitionLog log = closed ? null : logs.remove(id);
        if (log != null) {
            try {
                log.directory().delete(log);
            } catch (IOException e) {
                throw chores.failed(e);
            }
        }
    }

    /** Syncs and unlocks. The stop is marked as clean only if the logs were loaded and no write has failed. */
    public synchronized void close(long brokerEpoch) {
        if (closed) {
            return;
        }
        chores.stop();
        try {
            if (loaded && !chores.hasFailed()) {
                Chores.inParallel(logs.values(), SYNC_THREADS, PartitionLog::closeCleanly);
                for (LogDirectory directory : directories) {
                    directory.markCleanStop(brokerEpoch);
                }
            }
        } catch (IOException e) {
            LOG.error("The logs could not be closed cleanly, so the next start will check them: {}", e.toString());
        } finally {
            abandon();
        }
    }

    /** Lets go of everything and writes nothing, as the end of the process would. */
    synchronized void abandon() {
        closed = true;
        chores.stop();
        logs.values().forEach(log -> log.files().close());
        for (LogDirectory directory : directories) {
            try {
                directory.unlock();
            } catch (IOException e) {
                LOG.warn("Could not unlock {}: {}", directory.path(), e.toString());
            }
        }
    }

    void writeBacklogs() throws IOException {
        for (LogDirectory directory : directories) {
            directory.writeBacklogs();
        }
    }

    void syncClosedSegments() throws IOException {
        for (LogDirectory directory : directories) {
            directory.syncClosedSegments();
        }
    }

    void writeCheckpoints() throws IOException {
        for (LogDirectory directory : directories) {
            directory.writeCheckpointsIfChanged();
        }
    }

    void applyRetention() throws IOException {
        for (PartitionLog log : logs.values()) {
            log.applyRetention(chores.nowMs());
        }
    }

    void expireProducers() {
        producerBudget.sweep(logs.values(), chores.nowMs());
    }

    private PartitionLog create(TopicPartition id) throws IOException {
        PartitionLog log = Collections.min(directories, Comparator.comparingInt(LogDirectory::logCount))
                .create(id);
        logs.put(id, log);
        return log;
    }

    private Map<TopicPartition, LogDirectory> survey() throws IOException {
        Map<TopicPartition, LogDirectory> homes = new HashMap<>();
        for (LogDirectory directory : directories) {
            for (TopicPartition id : directory.survey()) {
                LogDirectory other = homes.put(id, directory);
                if (other != null) {
                    throw new StartupException("Partition " + id + " is in both " + other.path() + " and "
                            + directory.path() + ". Move the stale copy out of log.dirs.");
                }
            }
        }
        return homes;
    }

    private void duringStart(Chores.Task task) {
        try {
            task.run();
        } catch (IOException | RefusedException e) {
            abandon();
            throw new StartupException(
                    "Cannot use the log directories: " + describe(e) + ". Correct that, or log.dirs.", e);
        } catch (RuntimeException e) {
            abandon();
            throw e;
        }
    }

    /** The JDK's message for these is the bare path. */
    private static @Nullable String describe(Exception e) {
        if (e instanceof AccessDeniedException) {
            return "no permission for " + e.getMessage();
        }
        if (e instanceof NoSuchFileException) {
            return e.getMessage() + " does not exist and cannot be created";
        }
        return e instanceof FileAlreadyExistsException ? e.getMessage() + " is not a directory" : e.getMessage();
    }
}
