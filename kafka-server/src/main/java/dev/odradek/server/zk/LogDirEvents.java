package dev.odradek.server.zk;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.jspecify.annotations.Nullable;

/**
 * The notices by which a broker tells the controller that one of its log directories has failed. They name no
 * partition: the controller sends the broker all its roles again, and learns from the errors in the answer.
 */
public final class LogDirEvents {
    private static final int FAILURE = 1;

    /** The broker id is null if the node is malformed. */
    public record Notice(String name, @Nullable Integer brokerId) {}

    private final Session session;
    private final String parent;
    private final Watcher watcher;

    /** The controller's side. {@code changed} runs on ZooKeeper's thread and must not block. */
    public LogDirEvents(ZkClient zk, Runnable changed) {
        this.session = zk.session();
        this.parent = session.paths().logDirEvents();
        this.watcher = event -> {
            if (event.getType() == Watcher.Event.EventType.NodeCreated) {
                changed.run();
            }
        };
    }

    /** The broker's side. What it returns does not block, and has a notice written however long ZooKeeper is away. */
    public static Runnable reporter(ZkClient zk, int brokerId) {
        AtomicInteger unreported = new AtomicInteger();
        Runnable trigger = zk.keepUp(() -> {
            int count = unreported.get();
            if (count > 0) {
                Op notice = Op.create(
                        zk.session().paths().logDirEvents() + "/log_dir_event_",
                        Json.object("version", 1, "broker", brokerId, "event", FAILURE),
                        ZooDefs.Ids.OPEN_ACL_UNSAFE,
                        CreateMode.PERSISTENT_SEQUENTIAL);
                zk.session().multi(List.of(notice));
                unreported.addAndGet(-count);
            }
        });
        return () -> {
            unreported.incrementAndGet();
            trigger.run();
        };
    }

    /** Blocks, and may throw a {@link ZkException}. */
    public List<Notice> readAndWatch() {
        session.watch(parent, watcher);
        List<Notice> notices = new ArrayList<>();
        session.read(session.children(parent).stream()
                        .map(name -> parent + "/" + name)
                        .toList())
                .forEach((path, node) -> notices.add(new Notice(
                        path.substring(parent.length() + 1),
                        node.decode(json -> json.get("broker").integer()))));
        return notices;
    }

    public void stopWatching() {
        session.unwatch(parent);
    }
}
