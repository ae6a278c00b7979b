package dev.odradek.network;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelConfig;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator.DelegatingHandle;
import io.netty.channel.RecvByteBufAllocator.ExtendedHandle;
import io.netty.util.UncheckedBooleanSupplier;

/** Has a socket read the rest of a frame straight into that frame's buffer, which spares a copy of a large response. */
final class InPlaceReads extends DelegatingHandle implements ExtendedHandle {
    private static final int SHORT_READ_BYTES = 16 << 10;

    private final ExtendedHandle usual;
    private final FrameDecoder decoder;

    /** The next frame is then likely to outgrow one read too, and all that its first read takes would be copied. */
    private boolean afterLargeFrame;

    private InPlaceReads(ExtendedHandle usual, FrameDecoder decoder) {
        super(usual);
        this.usual = usual;
        this.decoder = decoder;
    }

    /** No handler before the decoder may change the bytes, as that of TLS does. */
    static void install(ChannelConfig socket, FrameDecoder decoder) {
        RecvByteBufAllocator usual = socket.getRecvByteBufAllocator();
        socket.setRecvByteBufAllocator(() -> new InPlaceReads((ExtendedHandle) usual.newHandle(), decoder));
    }

    @Override
    public ByteBuf allocate(ByteBufAllocator buffers) {
        ByteBuf frame = decoder.lendUnfinished();
        if (frame != null) {
            afterLargeFrame = frame.maxCapacity() > Transport.MAX_READ_BYTES;
            return frame;
        }
        ByteBuf fresh = afterLargeFrame ? buffers.ioBuffer(SHORT_READ_BYTES) : usual.allocate(buffers);
        afterLargeFrame = false;
        return fresh;
    }

    @Override
    public boolean continueReading(UncheckedBooleanSupplier mayHaveMore) {
        return usual.continueReading(mayHaveMore);
    }
}
