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
    /** The user event that follows each growth of a frame's buffer. */
    public static final Object GROWN = new Object();

    private static final int GROWTH_FACTOR = 4;

    private int minFrameBytes = 1;
    private int maxFrameBytes;
    private int length;
    private int lengthBytesRead;
    private @Nullable ByteBuf partial;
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

    /** What the unfinished frame will take after its next growth, or 0 if there is none. */
    public int nextCapacityBytes() {
        return partial == null ? 0 : (int) Math.min(length, (long) partial.capacity() * GROWTH_FACTOR);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf in = (ByteBuf) message;
        bytesRead += in.readableBytes();
        try {
            while (!failed && !context.isRemoved() && readLength(in)) {
                ByteBuf frame = readBody(context, in);
                if (frame == null) {
                    return;
                }
                length = 0;
                lengthBytesRead = 0;
                context.fireChannelRead(frame);
            }
        } finally {
            in.release();
        }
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
        int room = (int) Math.min(length, (long) (have + arriving) * GROWTH_FACTOR);
        boolean grows = partial == null || partial.writableBytes() < arriving;
        if (partial == null) {
            partial = context.alloc().directBuffer(room, length);
        } else if (grows) {
            partial.capacity(room);
        }
        partial.writeBytes(in, arriving);
        if (partial.readableBytes() < length) {
            if (grows) {
                context.fireUserEventTriggered(GROWN);
            }
            return null;
        }
        ByteBuf frame = partial;
        partial = null;
        return frame;
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        if (partial != null) {
            partial.release();
            partial = null;
        }
    }
}
