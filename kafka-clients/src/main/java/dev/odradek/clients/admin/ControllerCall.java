package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.Node;
import dev.odradek.common.errors.NotControllerException;
import dev.odradek.network.Connection;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The steps of an attempt at a call that only the controller answers. */
record ControllerCall(ClusterLinks links, Deadline deadline) {
    /** Finds the controller anew. */
    <V> CompletableFuture<V> attempt(Function<Connection, CompletableFuture<V>> exchange) {
        return links.lookUp(List.of(), false).thenCompose(layout -> {
            Node controller = layout.controller();
            if (controller == null) {
                links.preferAnotherBroker();
                throw new NotControllerException("the cluster has no controller");
            }
            return links.link(controller, ClusterLinks.Lane.DATA).call(exchange);
        });
    }

    /** The controller may use all the time that is left: sent again, a change that it has begun would be refused. */
    int brokerTimeoutMs() {
        return (int) Math.max(1, deadline.remainingMs());
    }

    <R extends Message> CompletableFuture<R> send(Connection controller, Request<R> request) {
        return controller.send(request, deadline.remainingMs() + links.requestTimeoutMs());
    }

    /** Fails the attempt on an error that concerns the whole request. */
    void check(ErrorCode error, @Nullable String message) {
        if (error != ErrorCode.NONE) {
            links.preferAnotherBroker();
            throw Errors.of(error, "The controller", message);
        }
    }
}
