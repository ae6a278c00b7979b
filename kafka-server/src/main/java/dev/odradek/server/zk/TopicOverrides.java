package dev.odradek.server.zk;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.zookeeper.Watcher;

/** The settings that topics override, under {@code /config/topics}. */
public final class TopicOverrides {
    private static final String TOPIC_ENTITY = "topics/";

    private final ZkClient zk;
    private final Session session;

    public TopicOverrides(ZkClient zk) {
        this.zk = zk;
        this.session = zk.session();
    }

    /**
     * An entry for each topic, empty if its node is missing or malformed. Blocks, and throws a {@link ZkException} if
     * ZooKeeper stays away for the connection timeout.
     */
    public Map<String, Map<String, String>> read(Collection<String> topics) {
        List<String> paths = topics.stream().map(session.paths()::topicConfig).toList();
        Map<String, Znode> nodes = zk.patiently(() -> {
            session.catchUp();
            return session.read(paths);
        });
        Map<String, Map<String, String>> overrides = new HashMap<>();
        for (String topic : topics) {
            overrides.put(
                    topic, TopicZnodes.decodeConfig(nodes.get(session.paths().topicConfig(topic))));
        }
        return overrides;
    }

    /**
     * Reports each topic whose overrides are altered after this call. {@code topicChanged} runs on a background thread
     * and may call {@link #read}; if it throws, it is called again.
     */
    public void watch(Consumer<String> topicChanged) {
        String parent = session.paths().configChanges();
        List<String> earlier = zk.atStart(() -> session.children(parent));
        new Notices(parent, earlier.stream().max(String::compareTo).orElse(""), topicChanged).trigger.run();
    }

    /** The notices are sequential nodes, so their names sort in the order of their creation. */
    private final class Notices {
        private final String parent;
        private final Consumer<String> topicChanged;
        private final Runnable trigger = zk.keepUp(this::readNew);
        private final Watcher watcher = event -> trigger.run();
        private String lastSeen;

        Notices(String parent, String lastSeen, Consumer<String> topicChanged) {
            this.parent = parent;
            this.lastSeen = parent + "/" + lastSeen;
            this.topicChanged = topicChanged;
        }

        private void readNew() {
            session.watch(parent, watcher);
            List<String> unseen = session.children(parent).stream()
                    .map(name -> parent + "/" + name)
                    .filter(path -> path.compareTo(lastSeen) > 0)
                    .sorted()
                    .toList();
            Map<String, Znode> notices = session.read(unseen);
            for (String path : unseen) {
                Znode notice = notices.get(path);
                String entity = notice == null ? null : notice.decode(Notices::entity);
                if (entity != null && entity.startsWith(TOPIC_ENTITY)) {
                    topicChanged.accept(entity.substring(TOPIC_ENTITY.length()));
                }
                lastSeen = path;
            }
        }

        private static String entity(Json notice) {
            return notice.get("version").integer() == 1
                    ? notice.get("entity_type").text() + "/"
                            + notice.get("entity_name").text()
                    : notice.get("entity_path").text();
        }
    }
}
