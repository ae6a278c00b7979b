package dev.odradek.server.api.security;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.zk.AclStore;
import dev.odradek.server.zk.ZkException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The handlers that show and change ACLs. */
public final class AclHandlers {
    private AclHandlers() {}

    /** Without a store they answer SECURITY_DISABLED. MirrorMaker 2 tolerates that, but not a missing API. */
    public static List<ApiHandler<?, ?>> of(@Nullable AclStore store, Executor blocking) {
        Backend backend = new Backend(store, blocking);
        return List.of(
                new DescribeAclsHandler(backend), new CreateAclsHandler(backend), new DeleteAclsHandler(backend));
    }

    record Backend(@Nullable AclStore store, Executor blocking) {
        <R> CompletableFuture<R> answer(Function<AclStore, R> work) {
            AclStore acls = store;
            if (acls == null) {
                throw new RefusedException(ErrorCode.SECURITY_DISABLED);
            }
            return CompletableFuture.supplyAsync(
                    () -> {
                        try {
                            return work.apply(acls);
                        } catch (ZkException e) {
                            throw e.asRefusal();
                        }
                    },
                    blocking);
        }
    }

    static @Nullable String explain(ErrorCode error) {
        return error == ErrorCode.SECURITY_DISABLED ? "This cluster has no authorizer, and so no ACLs." : null;
    }
}
