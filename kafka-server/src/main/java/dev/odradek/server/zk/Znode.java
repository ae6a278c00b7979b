package dev.odradek.server.zk;

import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node as it was read. {@code text} is empty if it has no data. */
record Znode(String path, String text, Stat stat) {
    private static final Logger LOG = LoggerFactory.getLogger(Znode.class);

    static Znode of(String path, OpResult.GetDataResult result) {
        byte[] data = result.getData();
        return new Znode(path, data == null ? "" : new String(data, StandardCharsets.UTF_8), result.getStat());
    }

    /** Null, with a warning, if the node is malformed: people edit these by hand, and one must not stop the rest. */
    <T> @Nullable T decode(Function<Json, T> decoder) {
        try {
            return decoder.apply(Json.parse(text));
        } catch (IllegalArgumentException e) {
            LOG.warn("Ignoring the malformed znode {}: {}", path, e.getMessage());
            return null;
        }
    }
}
