package dev.odradek.server.zk;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;

/** One reader's place among the sequential nodes of {@code /config/changes}. Not thread-safe. */
final class ConfigNotices {
    /** As long as Kafka keeps them, since its brokers do not notice a gap. */
    private static final long KEPT_MS = Duration.ofMinutes(15).toMillis();

    /** Their names then fill a seventh of what a ZooKeeper client takes in one answer. */
    static final int MAX_KEPT = 5000;

    private static final int MAX_PURGED_AT_ONCE = 500;

    /** The paths, oldest first, and how many notices were ever created. */
    private record Listing(List<String> paths, int created) {}

    private final Session session;
    private final String parent;
    private Listing handled;

    /** Starts behind the notices that exist. */
    ConfigNotices(Session session) {
        this.session = session;
        this.parent = session.paths().configChanges();
        this.handled = list();
    }

    static Op announce(ZkPaths paths, ConfigEntity entity) {
        return Op.create(
                paths.configChanges() + "/config_change_",
                Json.object("version", 2, "entity_path", entity.path()),
                ZooDefs.Ids.OPEN_ACL_UNSAFE,
                CreateMode.PERSISTENT_SEQUENTIAL);
    }

    /**
     * Reports what the new notices name, or runs {@code missedSome} if any was removed unread. If either throws, the
     * next call reports the same again.
     */
    void readNew(Consumer<ConfigEntity> changed, Runnable missedSome) {
        Znode folder = session.read(parent);
        if (folder == null || createdUnder(folder.stat()) == handled.created) {
            return;
        }
        Listing current = list();
        List<String> unseen = new ArrayList<>(current.paths);
        unseen.removeAll(Set.copyOf(handled.paths));
        Map<String, Znode> notices = session.read(unseen);
        if (notices.size() == current.created - handled.created) {
            unseen.stream()
                    .map(notices::get)
                    .filter(Objects::nonNull)
                    .map(notice -> notice.decode(ConfigNotices::entity))
                    .filter(Objects::nonNull)
                    .distinct()
                    .forEach(changed);
        } else {
            missedSome.run();
        }
        handled = current;
        purge(current.paths, notices.values());
    }

    private Listing list() {
        Stat stat = new Stat();
        List<String> names = session.call(zooKeeper -> zooKeeper.getChildren(parent, false, stat));
        return new Listing(
                names.stream().map(name -> parent + "/" + name).sorted().toList(), createdUnder(stat));
    }

    /** The child version counts both creations and deletions. */
    private static int createdUnder(Stat parent) {
        return (parent.getCversion() + parent.getNumChildren()) / 2;
    }

    private static ConfigEntity entity(Json notice) {
        return ConfigEntity.parse(
                notice.get("version").integer() == 1
                        ? notice.get("entity_type").text() + "/"
                                + notice.get("entity_name").text()
                        : notice.get("entity_path").text());
    }

    /** Age is told by ZooKeeper's own clock. Every reader purges, so a removal that fails is not an error. */
    private void purge(List<String> paths, Collection<Znode> newest) {
        long nowMs = newest.stream()
                .mapToLong(notice -> notice.stat().getCtime())
                .max()
                .orElse(0);
        int surplus = paths.size() - MAX_KEPT;
        List<String> oldest = paths.subList(0, Math.min(paths.size(), Math.max(surplus, MAX_PURGED_AT_ONCE)));
        Map<String, Znode> notices = session.read(oldest);
        for (int i = 0; i < oldest.size(); i++) {
            Znode notice = notices.get(oldest.get(i));
            if (notice != null && (i < surplus || nowMs - notice.stat().getCtime() > KEPT_MS)) {
                session.call(zooKeeper -> {
                    zooKeeper.delete(notice.path(), -1, (code, path, context) -> {}, null);
                    return notice;
                });
            }
        }
    }
}
