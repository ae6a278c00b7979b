package dev.odradek.server.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.zookeeper.Op;

/**
 * The random text from which a cluster makes up the salts of users who do not exist. It is the data of
 * {@code /config/users}, which Apache Kafka leaves empty, and which is as well guarded as the real salts below it.
 */
public final class SaltKey {
    private SaltKey() {}

    /** The first broker to ask stores its {@code proposal}. */
    public static byte[] agree(ZkClient zk, String proposal) {
        Session session = zk.session();
        String path = session.paths().configs() + "/" + ConfigEntity.Type.USER.folder;
        return zk.atStart(() -> {
            while (true) {
                session.catchUp();
                Znode node = session.read(path);
                if (node != null && !node.text().isEmpty()) {
                    return node.text().getBytes(UTF_8);
                }
                int version = node == null ? 0 : node.stat().getVersion();
                session.attempt(List.of(Op.setData(path, proposal.getBytes(UTF_8), version)));
            }
        });
    }
}
