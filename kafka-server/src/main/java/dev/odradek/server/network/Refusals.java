package dev.odradek.server.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.odradek.network.FirstByteCheck;
import dev.odradek.server.config.Listener;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns away the connections that do not fit one listener, with few enough log lines for clients that keep trying. */
final class Refusals {
    private static final Logger LOG = LoggerFactory.getLogger(Refusals.class);

    /** A fatal protocol_version alert, by which clients know a TLS port. */
    private static final byte[] ONLY_TLS = {FirstByteCheck.TLS_ALERT, 3, 3, 0, 2, 2, 70};

    /** Every TLS library stops at text, and says that the peer is not speaking TLS. An alert would hide that. */
    private static final byte[] NO_TLS = "This port does not speak TLS.\n".getBytes(US_ASCII);

    private final Listener listener;
    private final SparseWarnings warnings = new SparseWarnings(LOG);

    Refusals(Listener listener) {
        this.listener = listener;
    }

    /** The first handler of a new connection. */
    ChannelHandler protocolCheck() {
        boolean tls = listener.protocol().usesTls();
        return new FirstByteCheck(first -> (first == FirstByteCheck.TLS_HANDSHAKE) != tls, context -> {
            log(
                    context.channel(),
                    (tls ? "it does not speak TLS" : "it speaks TLS") + ". Set its security.protocol to "
                            + listener.protocol());
            context.writeAndFlush(Unpooled.wrappedBuffer(tls ? ONLY_TLS : NO_TLS))
                    .addListener(ChannelFutureListener.CLOSE);
        });
    }

    void log(Channel connection, String reason) {
        warnings.warn(
                "Refused the client at " + connection.remoteAddress() + " on " + listener + ": " + reason,
                System.nanoTime());
    }
}
