package dev.odradek.server.zk;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import java.util.List;
import java.util.Objects;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.jspecify.annotations.Nullable;

/** A ZooKeeper call failed. If it was a write, it may have been applied all the same. */
public final class ZkException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Code code;
    private final @Nullable String path;

    ZkException(Exception cause) {
        super(
                cause.getMessage()
                        + (cause instanceof KeeperException.NoAuthException
                                ? ": it is locked to another identity"
                                : ""),
                cause);
        this.code = cause instanceof KeeperException refusal ? refusal.code() : Code.SYSTEMERROR;
        this.path = cause instanceof KeeperException refusal ? refusal.getPath() : null;
    }

    ZkException(Code code, @Nullable String path, String message) {
        super(message);
        this.code = code;
        this.path = path;
    }

    /** The failure of a multi, with the node of the operation that caused it. */
    static ZkException in(List<Op> multi, KeeperException failure) {
        List<OpResult> results = Objects.requireNonNullElse(failure.getResults(), List.of());
        for (int i = 0; i < results.size(); i++) {
            if (results.get(i) instanceof OpResult.ErrorResult error
                    && error.getErr() == failure.code().intValue()) {
                return new ZkException(
                        KeeperException.create(failure.code(), multi.get(i).getPath()));
            }
        }
        return new ZkException(failure);
    }

    /** The node that ZooKeeper will refuse again however often it is asked, if that is the cause. */
    @Nullable
    String hopelessNode() {
        return switch (code) {
            case NOAUTH, NOCHILDRENFOREPHEMERALS, BADARGUMENTS, QUOTAEXCEEDED -> path;
            default -> null;
        };
    }

    Code code() {
        return code;
    }

    /** Whether the same call may succeed once the connection is back. */
    boolean isOutage() {
        return switch (code) {
            case AUTHFAILED, CONNECTIONLOSS, SESSIONEXPIRED, SESSIONMOVED, OPERATIONTIMEOUT, REQUESTTIMEOUT -> true;
            default -> false;
        };
    }

    /** What a client hears when its request failed for this reason. */
    public RefusedException asRefusal() {
        return new RefusedException(ErrorCode.REQUEST_TIMED_OUT, "ZooKeeper failed: " + getMessage());
    }
}
