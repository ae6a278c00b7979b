package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How long closing may take, and whether the consumer leaves its group. */
public final class CloseOptions {
    /** A member that remains keeps its partitions until its session times out. */
    public enum GroupMembershipOperation {
        LEAVE_GROUP,
        REMAIN_IN_GROUP,
        /** A static member remains, and any other leaves. */
        DEFAULT
    }

    private GroupMembershipOperation operation = GroupMembershipOperation.DEFAULT;
    private @Nullable Duration timeout;

    private CloseOptions() {}

    public static CloseOptions timeout(@Nullable Duration timeout) {
        return new CloseOptions().withTimeout(timeout);
    }

    public Optional<Duration> timeout() {
        return Optional.ofNullable(timeout);
    }

    public static CloseOptions groupMembershipOperation(GroupMembershipOperation operation) {
        return new CloseOptions().withGroupMembershipOperation(operation);
    }

    public GroupMembershipOperation groupMembershipOperation() {
        return operation;
    }

    /** Null stands for 30 seconds. */
    public CloseOptions withTimeout(@Nullable Duration limit) {
        timeout = limit;
        return this;
    }

    public CloseOptions withGroupMembershipOperation(GroupMembershipOperation wanted) {
        operation = requireNonNull(wanted);
        return this;
    }
}
