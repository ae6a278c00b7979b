package dev.odradek.server.zk;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;

/**
 * One reader's place in a folder of sequential nodes, each of which says that something else has changed. Thread-safe.
 * The callbacks run one at a time, and if one throws, the same is reported again.
 */
final class Notices {
    /** As long as Kafka keeps them, since its brokers do not notice a gap. */
    private static final long KEPT_MS = Duration.ofMinutes(15).toMillis();

    /** A purge lists the folder, so it waits for this much time or this many notices. */
    private static final long PURGE_INTERVAL_MS = Duration.ofMinutes(1).toMillis();

    private static final int PURGE_INTERVAL_NOTICES = 500;

    /** @param prefix what a notice's name has before its number */
    record Folder(String path, String prefix, int maxKept) {
        /** To be written in one multi with the change. */
        Op announce(byte[] notice) {
            return Op.create(
                    path + "/" + prefix, notice, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL);
        }

        private String notice(int number) {
            String digits = Integer.toString(number);
            return path + "/" + prefix + "0".repeat(Math.max(0, 10 - digits.length())) + digits;
        }
    }

    private final Session session;
    private final Folder folder;
    private final Consumer<List<Znode>> arrived;
    private final Runnable missedSome;
    private int next;
    private int nextAtPurge;
    private long purgedAtMs;

    private Notices(Session session, Folder folder, Consumer<List<Znode>> arrived, Runnable missedSome) {
        this.session = session;
        this.folder = folder;
        this.arrived = arrived;
        this.missedSome = missedSome;
        this.next = createdUnder(session.call(zooKeeper -> {
            Stat stat = new Stat();
            zooKeeper.getData(folder.path, false, stat);
            return stat;
        }));
    }

    /**
     * Starts behind the notices that exist, so follow first and read second. Goes on through outages and new sessions.
     * The folder must exist.
     *
     * @param arrived hears the new notices, oldest first
     * @param missedSome runs instead if any was removed unread
     */
    static Notices follow(ZkClient zk, Folder folder, Consumer<List<Znode>> arrived, Runnable missedSome) {
        Notices notices = zk.atStart(() -> new Notices(zk.session(), folder, arrived, missedSome));
        notices.new NoticeWatch(zk).trigger.run();
        return notices;
    }

    /** Reports every notice that is complete by now, or throws a ZkException. */
    synchronized void readNew() {
        session.catchUp();
        Znode parent = session.read(folder.path);
        if (parent == null || createdUnder(parent.stat()) == next) {
            return;
        }
        int end = createdUnder(parent.stat());
        List<Znode> notices = end - next > parent.stat().getNumChildren()
                ? List.of()
                : read(IntStream.range(next, end).mapToObj(folder::notice).toList());
        if (notices.size() == end - next) {
            arrived.accept(notices);
        } else {
            missedSome.run();
        }
        next = end;
        long nowMs =
                notices.isEmpty() ? 0 : notices.get(notices.size() - 1).stat().getCtime();
        if (nowMs - purgedAtMs >= PURGE_INTERVAL_MS || next - nextAtPurge >= PURGE_INTERVAL_NOTICES) {
            purgedAtMs = nowMs;
            nextAtPurge = next;
            purge(nowMs);
        }
    }

    private List<Znode> read(List<String> paths) {
        Map<String, Znode> found = session.read(paths);
        return paths.stream().map(found::get).filter(Objects::nonNull).toList();
    }

    /** Also the number of the next one. The child version counts both creations and deletions. */
    private static int createdUnder(Stat parent) {
        return (parent.getCversion() + parent.getNumChildren()) / 2;
    }

    /** Age is told by ZooKeeper's own clock. Every reader purges, so a removal that fails is not an error. */
    private void purge(long nowMs) {
        List<String> paths = session.children(folder.path).stream()
                .sorted()
                .map(name -> folder.path + "/" + name)
                .toList();
        int surplus = Math.max(0, paths.size() - folder.maxKept);
        paths.subList(0, surplus).forEach(this::remove);
        read(paths.subList(surplus, Math.min(paths.size(), surplus + 2 * PURGE_INTERVAL_NOTICES))).stream()
                .filter(notice -> nowMs - notice.stat().getCtime() > KEPT_MS)
                .forEach(notice -> remove(notice.path()));
    }

    private void remove(String notice) {
        session.call(zooKeeper -> {
            zooKeeper.delete(notice, -1, (code, path, context) -> {}, null);
            return notice;
        });
    }

    private final class NoticeWatch implements Watcher {
        private final Runnable trigger;

        NoticeWatch(ZkClient zk) {
            trigger = zk.keepUp(() -> {
                session.watch(folder.path, this);
                readNew();
            });
        }

        @Override
        public void process(WatchedEvent event) {
            if (event.getType() == Event.EventType.NodeCreated) {
                trigger.run();
            }
        }
    }
}
