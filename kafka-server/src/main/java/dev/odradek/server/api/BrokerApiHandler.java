package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.CLUSTER_ACTION;

import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;

/** Serves an API that brokers use among themselves. */
public interface BrokerApiHandler<Q extends Request<R>, R extends Message> extends ApiHandler<Q, R> {
    @Override
    default Permission permission(Q request, int version) {
        return Permission.onCluster(CLUSTER_ACTION);
    }

    @Override
    default boolean claimsBroker(Q request, RequestContext context) {
        return true;
    }

    /** For the APIs in which nothing else tells a broker from a client. */
    static boolean hasBrokersClientId(RequestContext context) {
        return context.clientId().startsWith("broker-");
    }
}
