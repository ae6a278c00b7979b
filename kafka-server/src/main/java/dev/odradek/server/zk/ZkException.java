package dev.odradek.server.zk;

import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;

/** A ZooKeeper call failed. If it was a write, it may have been applied all the same. */
public final class ZkException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Code code;

    ZkException(Exception cause) {
        super(
                cause.getMessage()
                        + (cause instanceof KeeperException.NoAuthException
                                ? ": it is locked to another identity"
                                : ""),
                cause);
        this.code = cause instanceof KeeperException refusal ? refusal.code() : Code.SYSTEMERROR;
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
}
