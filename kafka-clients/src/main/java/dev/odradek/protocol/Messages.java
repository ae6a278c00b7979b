package dev.odradek.protocol;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;

/** Converts between messages and byte arrays, for those that are stored or embedded rather than sent. */
public final class Messages {
    public static final byte[] NO_BYTES = {};

    private static final UnpooledByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);

    private Messages() {}

    public static byte[] toBytes(Message message, int version) {
        WireWriter out = new WireWriter(HEAP, Integer.MAX_VALUE);
        message.write(out, version);
        return ByteBufUtil.getBytes(out.buffer());
    }

    /** The version as two bytes, then the message. */
    public static byte[] toVersionedBytes(Message message, int version) {
        Message versioned = (out, ignored) -> {
            out.writeInt16(version);
            message.write(out, version);
        };
        return toBytes(versioned, version);
    }

    public static WireReader reader(byte[] bytes) {
        return new WireReader(Unpooled.wrappedBuffer(bytes));
    }
}
