package dev.odradek.network;

import dev.odradek.protocol.MalformedMessageException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the stream into frames, without their four-byte length; the next handler releases each. A frame that arrived
 * in one read is a view of that read. Any other is gathered in a buffer of its own, which grows with the bytes that
 * arrive and not with the length that was announced.
 */
public final class FrameDecoder extends ChannelInboundHandlerAdapter {
    /** The user event that follows each read which ends inside a frame. */
    public static final Object UNFINISHED = new Object();

    private static final int GROWTH_FACTOR = 4;

    /** Only a client lends, and it may take a broker's word for so much. */
    private static final int LEAST_LENT_BYTES = 1 << 20;

    private int minFrameBytes = 1;
    private int maxFrameBytes;
    private int length;
    private int lengthBytesRead;
    private @Nullable ByteBuf partial;
    private int bytesBeforeLending;
    private boolean failed;
    private long bytesRead;

    public FrameDecoder(int maxFrameBytes) {
        this.maxFrameBytes = maxFrameBytes;
    }

    /** For the frames whose length has yet to be read. */
    public void limit(int minFrameBytes, int maxFrameBytes) {
        this.minFrameBytes = minFrameBytes;
        this.maxFrameBytes = maxFrameBytes;
    }

    public long bytesRead() {
        return bytesRead;
    }

    /** What has come of the unfinished frame, whose length is the buffer's greatest capacity. Only to be looked at. */
    public @Nullable ByteBuf unfinished() {
        return partial;
    }

    /** The unfinished frame, with room for more of it and a reference for the borrower, who passes it in as a read. */
    @Nullable
    ByteBuf lendUnfinished() {
        if (partial == null) {
            return null;
        }
        bytesBeforeLending = partial.readableBytes();
        int wantedBytes = Math.min(length, Math.max(bytesBeforeLending + 1, LEAST_LENT_BYTES));
        if (partial.capacity() < wantedBytes) {
            partial.capacity(capacityFor(wantedBytes));
        }
        return partial.retain();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Buffers are equal if their bytes are.
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf in = (ByteBuf) message;
        try {
            if (in == partial) {
                bytesRead += in.readableBytes() - bytesBeforeLending;
                pass(context, takeIfWhole(context, in));
                return;
            }
            bytesRead += in.readableBytes();
            while (!failed && !context.isRemoved() && readLength(in)) {
                if (!pass(context, readBody(context, in))) {
                    return;
                }
            }
        } finally {
            in.release();
        }
    }

    /** Returns whether there was a frame to pass on. */
    private boolean pass(ChannelHandlerContext context, @Nullable ByteBuf frame) {
        if (frame == null) {
            return false;
        }
        length = 0;
        lengthBytesRead = 0;
        context.fireChannelRead(frame);
        return true;
    }

    private boolean readLength(ByteBuf in) {
        if (lengthBytesRead == Integer.BYTES) {
            return true;
        }
        for (; lengthBytesRead < Integer.BYTES; lengthBytesRead++) {
            if (!in.isReadable()) {
                return false;
            }
            length = (length << Byte.SIZE) | in.readUnsignedByte();
        }
        if (length < minFrameBytes || length > maxFrameBytes) {
            failed = true;
            throw new MalformedMessageException("a frame of " + length + " bytes is outside 1.." + maxFrameBytes
                    + "; the peer may not be speaking plaintext Kafka");
        }
        return true;
    }

    private @Nullable ByteBuf readBody(ChannelHandlerContext context, ByteBuf in) {
        if (partial == null && in.readableBytes() >= length) {
            return in.readRetainedSlice(length);
        }
        int have = partial == null ? 0 : partial.readableBytes();
        int arriving = Math.min(in.readableBytes(), length - have);
        if (arriving == 0) {
            return null;
        }
        if (partial == null) {
            partial = context.alloc().directBuffer(capacityFor(arriving) == length ? length : arriving, length);
        } else if (partial.writableBytes() < arriving) {
            partial.capacity(capacityFor(have + arriving));
        }
        partial.writeBytes(in, arriving);
        return takeIfWhole(context, partial);
    }

    private @Nullable ByteBuf takeIfWhole(ChannelHandlerContext context, ByteBuf frame) {
        if (frame.readableBytes() < length) {
            context.fireUserEventTriggered(UNFINISHED);
            return null;
        }
        partial = null;
        return frame;
    }

    /** Steps down from the frame's length, so that the last growth, which needs both buffers, starts from a quarter. */
    private int capacityFor(int bytes) {
        int capacity = length;
        while (capacity / GROWTH_FACTOR >= bytes) {
            capacity /= GROWTH_FACTOR;
        }
        return capacity;
    }

    /** Removal comes after the event loop's pass, in which thousands of closed sockets may be read to their ends. */
    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.channel().closeFuture().addListener(closed -> dropUnfinished());
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        dropUnfinished();
    }

    private void dropUnfinished() {
        if (partial != null) {
            partial.release();
            partial = null;
            failed = true;
        }
    }
}
