package dev.odradek.network;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps encoded requests back while a session is renewed, since a broker takes nothing else between the steps of a
 * login. Taken out of the pipeline it passes them on, to be sent or, if the socket has closed, released. Their senders
 * bound them, as they do all that is in flight.
 */
final class HeldWrites extends ChannelOutboundHandlerAdapter {
    private final List<Write> held = new ArrayList<>();

    /** Whether the request being written is a step of the login. */
    boolean passing;

    private record Write(Object message, ChannelPromise promise) {}

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (passing) {
            context.write(message, promise);
        } else {
            held.add(new Write(message, promise));
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        held.forEach(write -> context.write(write.message, write.promise));
        context.flush();
    }
}
