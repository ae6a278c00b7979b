package dev.odradek.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * Batches in memory. The buffer is borrowed: in a message that was read it is a view of the frame, so whoever needs
 * it for longer than the frame lives must retain it.
 */
public record BufferRecords(ByteBuf buffer) implements Records {
    /** The bytes of a field that was read; none if it was null. */
    public static ByteBuf bytesOf(@Nullable Records records) {
        return records == null ? Unpooled.EMPTY_BUFFER : ((BufferRecords) records).buffer;
    }

    @Override
    public int sizeInBytes() {
        return buffer.readableBytes();
    }

    @Override
    public void writeTo(WireWriter out) {
        int size = buffer.readableBytes();
        if (out.prefersCopy(size)) {
            out.buffer().writeBytes(buffer, buffer.readerIndex(), size);
        } else {
            out.attach(buffer.retainedSlice(), size);
        }
    }
}
