package dev.odradek.server.api;

import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;

/** Serves an API that brokers use among themselves. */
interface BrokerApiHandler<Q extends Request<R>, R extends Message> extends ApiHandler<Q, R> {
    @Override
    default boolean isFromBroker(Q request, int version) {
        return true;
    }
}
