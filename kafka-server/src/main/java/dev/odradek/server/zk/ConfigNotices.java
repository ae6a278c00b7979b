package dev.odradek.server.zk;

import java.util.List;
import java.util.Objects;
import org.apache.zookeeper.Op;

/** What the notices under {@code /config/changes} say. */
final class ConfigNotices {
    /** Their names then fill a seventh of what a ZooKeeper client takes in one answer. */
    static final int MAX_KEPT = 5000;

    private ConfigNotices() {}

    static Notices.Folder folder(ZkPaths paths) {
        return new Notices.Folder(paths.configChanges(), "config_change_", MAX_KEPT);
    }

    static Op announce(ZkPaths paths, ConfigEntity entity) {
        return folder(paths).announce(Json.object("version", 2, "entity_path", entity.path()));
    }

    static List<ConfigEntity> entities(List<Znode> notices) {
        return notices.stream()
                .map(notice -> notice.decode(ConfigNotices::entity))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private static ConfigEntity entity(Json notice) {
        return ConfigEntity.parse(
                notice.get("version").integer() == 1
                        ? notice.get("entity_type").text() + "/"
                                + notice.get("entity_name").text()
                        : notice.get("entity_path").text());
    }
}
