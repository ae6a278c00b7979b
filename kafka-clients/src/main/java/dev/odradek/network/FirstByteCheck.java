package dev.odradek.network;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * Tells by a connection's first byte whether the peer speaks the other of TLS and plain Kafka. A TLS record starts
 * with its type, and a first frame with the top byte of a small length. If all is well, the check leaves the pipeline.
 */
public final class FirstByteCheck extends ChannelInboundHandlerAdapter {
    public static final int TLS_ALERT = 0x15;
    public static final int TLS_HANDSHAKE = 0x16;

    private final IntPredicate isWrong;
    private final Consumer<ChannelHandlerContext> onWrong;
    private boolean refused;

    /** {@code onWrong} must see to it that the connection closes. */
    public FirstByteCheck(IntPredicate isWrong, Consumer<ChannelHandlerContext> onWrong) {
        this.isWrong = isWrong;
        this.onWrong = onWrong;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf in = (ByteBuf) message;
        if (!refused && !isWrong.test(in.getUnsignedByte(in.readerIndex()))) {
            context.pipeline().remove(this);
            context.fireChannelRead(in);
            return;
        }
        in.release();
        if (!refused) {
            refused = true;
            onWrong.accept(context);
        }
    }
}
