package dev.odradek.clients.admin;

import dev.odradek.common.acl.AclOperation;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what a caller may do with a resource, which an answer gives as a bit for each operation's code. */
final class OperationBits {
    static final int NOT_ASKED = Integer.MIN_VALUE;

    private OperationBits() {}

    static @Nullable Set<AclOperation> read(int bits) {
        return bits == NOT_ASKED
                ? null
                : Arrays.stream(AclOperation.values())
                        .filter(operation -> (bits & (1 << operation.code())) != 0)
                        .collect(Collectors.toUnmodifiableSet());
    }
}
