package dev.odradek.server.log;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.metadata.TopicNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One entry of log.dirs: its lock, its partitions and their checkpoints. */
final class LogDirectory {
    private static final Logger LOG = LoggerFactory.getLogger(LogDirectory.class);

    private static final String CLEAN_STOP_MARKER = ".kafka_cleanshutdown";

    /** Apache Kafka skips this field and writes its marker without it, which shows that the doubts are out of date. */
    private static final String DOUBTS_RECORDED = "\"doubtsRecorded\":true";

    private static final Pattern OUR_MARKER = Pattern.compile("\"brokerEpoch\":(-?\\d{1,18})," + DOUBTS_RECORDED);

    private final Path path;
    private final DiskSpace space;
    private final Chores chores;
    private final OpenFiles openFiles;
    private final LogPolicies policies;
    private final ProducerBudget producerBudget;
    private final OffsetCheckpoint highWatermarks;
    private final OffsetCheckpoint recoveryPoints;
    private final OffsetCheckpoint startOffsets;
    private final OffsetCheckpoint cleanedOffsets;
    private final OffsetCheckpoint doubts;

    private final Set<PartitionLog> logs = ConcurrentHashMap.newKeySet();

    /** Logs whose copies here are complete. The checkpoints list them, since a start may find only the copy. */
    private final Set<PartitionLog> expected = ConcurrentHashMap.newKeySet();

    private final BusyLogs busyLogs = new BusyLogs(this);

    private final Set<PartitionLog> damaged = new HashSet<>();
    private final AtomicLong damageFound = new AtomicLong();
    private volatile boolean offsetsChanged;
    private volatile boolean checkpointsOwed;
    private volatile @Nullable DirectoryLock lock;
    private boolean stoppedCleanly;

    /** The broker epoch in which the recorded doubts were complete; below every epoch if they never were. */
    private long doubtsAsOfEpoch = Long.MIN_VALUE;

    /** The epoch of the broker's latest registration before this start, or -1. */
    private volatile long formerEpoch = -1;

    LogDirectory(
            Path path, LongSupplier clockMs, OpenFiles openFiles, LogPolicies policies, ProducerBudget producerBudget) {
        this.path = path;
        this.space = new DiskSpace(path);
        this.chores = new Chores(clockMs, space);
        this.openFiles = openFiles;
        this.policies = policies;
        this.producerBudget = producerBudget;
        highWatermarks = new OffsetCheckpoint(path.resolve("replication-offset-checkpoint"));
        recoveryPoints = new OffsetCheckpoint(path.resolve("recovery-point-offset-checkpoint"));
        startOffsets = new OffsetCheckpoint(path.resolve("log-start-offset-checkpoint"));
        cleanedOffsets = new OffsetCheckpoint(path.resolve("cleaner-offset-checkpoint"));
        doubts = new OffsetCheckpoint(path.resolve("log-doubt-checkpoint"));
    }

    void lock() throws IOException {
        Disk.createDirectoryDurably(path);
        lock = DirectoryLock.acquire(path);
    }

    Path path() {
        return path;
    }

    Path pathOf(TopicPartition id) {
        return path.resolve(id.toString());
    }

    Chores chores() {
        return chores;
    }

    OpenFiles openFiles() {
        return openFiles;
    }

    LogPolicies policies() {
        return policies;
    }

    ProducerBudget producerBudget() {
        return producerBudget;
    }

    DiskSpace space() {
        return space;
    }

    Set<PartitionLog> logs() {
        return logs;
    }

    BusyLogs busyLogs() {
        return busyLogs;
    }

    boolean isOnline() {
        return !chores.hasFailed();
    }

    /** Refuses an append that must not be tried. Internal topics and markers go on longer, so that readers can. */
    void requireRoom(TopicPartition id, int bytes, boolean markers) {
        if (!isOnline() || !space.take(bytes, markers || TopicNames.isInternal(id.topic()))) {
            throw new RefusedException(
                    ErrorCode.KAFKA_STORAGE_ERROR,
                    "The disk that holds " + id + (isOnline() ? " is full" : " has failed"));
        }
    }

    /** Notices that the directory has gone, that its disk has filled up, or that there is room again. */
    void checkDisk() throws IOException {
        // Writes to open files go on succeeding in a directory that was removed or unmounted.
        Files.size(path.resolve(MetaProperties.NAME));
        if (space.isFull()) {
            applyRetention();
            chores.deleteNow();
        }
        space.dropBallastIfNeeded();
        // A checkpoint from before a truncation must be gone before other records take those offsets.
        if (checkpointsOwed || space.isFull()) {
            writeCheckpoints();
        }
        space.measure();
        space.layBallastIfMissing();
    }

    void applyRetention() {
        logs.forEach(log -> chores.attempt(() -> log.applyRetention(chores.nowMs())));
    }

    /** Reads the checkpoints and lists the partitions, changing nothing. The copies of moves go to {@code futures}. */
    List<TopicPartition> survey(List<FutureFolder> futures) throws IOException {
        String marker = Disk.readText(path.resolve(CLEAN_STOP_MARKER));
        stoppedCleanly = marker != null;
        Matcher ours = OUR_MARKER.matcher(marker == null ? "" : marker);
        doubtsAsOfEpoch = ours.find() ? Long.parseLong(ours.group(1)) : Long.MIN_VALUE;
        doubts.read();
        highWatermarks.read();
        recoveryPoints.read();
        startOffsets.read();
        cleanedOffsets.read();
        List<TopicPartition> ids = new ArrayList<>();
        for (String name : Disk.namesIn(path)) {
            if (!Files.isDirectory(path.resolve(name))) {
                continue;
            }
            TopicPartition id = DirectoryNames.partitionIn(name);
            TopicPartition future = DirectoryNames.futureIn(name);
            if (id != null) {
                ids.add(id);
            } else if (future != null) {
                futures.add(new FutureFolder(future, this, path.resolve(name)));
            } else if (DirectoryNames.isStray(name)) {
                LOG.warn("{} was set aside and is not served. Delete it when you do not need it", path.resolve(name));
            } else if (!name.equals("lost+found") && !DirectoryNames.isDeleted(name)) {
                LOG.warn("Ignoring {}, which is not named like a partition (TOPIC-NUMBER)", path.resolve(name));
            }
        }
        if (!stoppedCleanly && !ids.isEmpty()) {
            LOG.info("{} was not stopped cleanly; checking the latest segments of its {} partitions", path, ids.size());
        }
        return ids;
    }

    /** From here on a crash must lead to a recovery. */
    void beginChanges() throws IOException {
        space.dropBallastIfNeeded();
        space.measure();
        if (Files.deleteIfExists(path.resolve(CLEAN_STOP_MARKER))) {
            Disk.sync(path);
        }
        chores.deleteLater(
                Disk.namesIn(path).stream()
                        .filter(DirectoryNames::isDeleted)
                        .map(path::resolve)
                        .toList(),
                0);
    }

    LogRecovery.Checkpointed checkpointed(TopicPartition id) {
        long recoveryPoint = stoppedCleanly ? Long.MAX_VALUE : recoveryPoints.get(id);
        return new LogRecovery.Checkpointed(
                recoveryPoint, recoveryPoints.get(id), startOffsets.get(id), highWatermarks.get(id));
    }

    void setFormerEpoch(long brokerEpoch) {
        formerEpoch = brokerEpoch;
    }

    /** What the checkpoints say of a log that has just been recovered. */
    synchronized Doubt doubtAtStart(TopicPartition id, long endOffset, boolean lastRunWasOurs) {
        Doubt recorded = lastRunWasOurs ? Doubt.numbered(doubts.get(id)) : Doubt.UNCLEAN_STOP;
        if (recorded == Doubt.LOST_RECORDS || endOffset < Math.max(highWatermarks.get(id), recoveryPoints.get(id))) {
            return Doubt.LOST_RECORDS;
        }
        return doubtsAsOfEpoch >= formerEpoch && doubts.lists(id) ? recorded : Doubt.UNCLEAN_STOP;
    }

    PartitionLog add(PartitionLog log) {
        log.files().setCleanedOffset(cleanedOffsets.get(log.id()));
        adopt(log);
        return log;
    }

    /** The new directory is durable after the next {@link Disk#sync} of this one. */
    PartitionLog create(TopicPartition id) throws IOException {
        DirectoryNames.requireLegal(id);
        forgetDeleted(id);
        // An earlier try may have run out of room half way.
        Path home = Files.createDirectories(pathOf(id));
        GaplessMark.write(home, 0);
        Segments segments = new Segments(List.of(Segment.create(home, 0, openFiles, chores.nowMs())));
        LogContents contents = new LogContents(home, openFiles, segments, LeaderEpochs.NONE, new Producers(0));
        LogFiles files = new LogFiles(contents, new SnapshotFiles(home, List.of()), chores, 0, LeaderEpochs.NONE);
        return add(new PartitionLog(id, Uuid.ZERO_UUID, this, contents, files));
    }

    /** After a crash a new log must not inherit the offsets of a deleted one of the same name. */
    synchronized void forgetDeleted(TopicPartition id) throws IOException {
        if (highWatermarks.get(id) > 0
                || recoveryPoints.get(id) > 0
                || startOffsets.get(id) > 0
                || cleanedOffsets.get(id) > 0) {
            writeCheckpoints();
        }
    }

    /** The log must be closed. */
    void delete(PartitionLog log) throws IOException {
        Path aside = path.resolve(DirectoryNames.newDeleted(log.id()));
        Disk.rename(pathOf(log.id()), aside);
        chores.deleteLater(List.of(aside), log.policy().deleteDelayMs());
        release(log);
    }

    /** The log must be closed. Returns where its files are. */
    Path setAside(PartitionLog log) throws IOException {
        Path aside = path.resolve(DirectoryNames.newStray(log.id()));
        Disk.rename(pathOf(log.id()), aside);
        release(log);
        // Its successor may be made in another directory, and a crash must not leave both under the name.
        Disk.sync(path);
        return aside;
    }

    void release(PartitionLog log) {
        logs.remove(log);
        busyLogs.remove(log);
        onOffsetsChanged();
    }

    void expect(PartitionLog log) throws IOException {
        expected.add(log);
        writeCheckpoints();
    }

    void stopExpecting(PartitionLog log) {
        expected.remove(log);
        onOffsetsChanged();
    }

    void adopt(PartitionLog log) {
        logs.add(log);
        watchIfDamaged(log);
        onOffsetsChanged();
    }

    void watchIfDamaged(PartitionLog log) {
        if (log.damage().needsRepair()) {
            synchronized (damaged) {
                damaged.add(log);
            }
        }
    }

    List<PartitionLog> damagedLogs() {
        synchronized (damaged) {
            damaged.removeIf(log -> !logs.contains(log) || !log.damage().needsRepair());
            return List.copyOf(damaged);
        }
    }

    void onDamageFound() {
        damageFound.incrementAndGet();
    }

    long damageFound() {
        return damageFound.get();
    }

    void onOffsetsChanged() {
        // Every event loop comes here, and reading spares them a contended write.
        if (!offsetsChanged) {
            offsetsChanged = true;
        }
    }

    void writeCheckpointsIfChanged() throws IOException {
        if (offsetsChanged) {
            writeCheckpoints();
        }
    }

    void writeCheckpoints() throws IOException {
        writeCheckpoints(log -> log.files().recoveryPoint());
    }

    /** Only once every log has been closed cleanly. */
    void markCleanStop(long brokerEpoch) throws IOException {
        writeCheckpoints(PartitionLog::endOffset);
        // A start that failed before it registered has no epoch of its own.
        long epoch = Math.max(brokerEpoch, formerEpoch);
        Disk.replaceDurably(
                path.resolve(CLEAN_STOP_MARKER),
                "{\"version\":0,\"brokerEpoch\":" + epoch + "," + DOUBTS_RECORDED + "}");
    }

    /** Lets go of every file and writes nothing. */
    void abandon() {
        chores.stop();
        logs.forEach(log -> log.files().close());
        try {
            unlock();
        } catch (IOException e) {
            LOG.warn("Could not unlock {}: {}", path, e.toString());
        }
    }

    private synchronized void unlock() throws IOException {
        DirectoryLock held = lock;
        lock = null;
        if (held != null) {
            held.release();
        }
    }

    private synchronized void writeCheckpoints(ToLongFunction<PartitionLog> recoveryPoint) throws IOException {
        offsetsChanged = false;
        checkpointsOwed = true;
        // In this order a log that is being adopted cannot be missed.
        List<PartitionLog> listed = new ArrayList<>(expected);
        listed.addAll(logs);
        // First, because the offsets that it replaces may be the only other sign of a loss.
        doubts.write(listed, log -> log.doubt().number());
        highWatermarks.write(listed, PartitionLog::highWatermark);
        recoveryPoints.write(listed, recoveryPoint);
        // The name of the first segment already tells a start offset that lies on its boundary.
        startOffsets.write(listed, log -> {
            long startOffset = log.startOffset();
            return startOffset > log.contents().segments().first().baseOffset() ? startOffset : -1;
        });
        cleanedOffsets.write(
                listed, log -> log.files().cleanedOffset() > 0 ? log.files().cleanedOffset() : -1);
        checkpointsOwed = false;
    }
}
