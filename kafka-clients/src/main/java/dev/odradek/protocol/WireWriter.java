package dev.odradek.protocol;

import dev.odradek.common.Uuid;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.util.ReferenceCounted;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the protocol's types. Large payloads are not copied: they become parts of their own between the buffers. */
public final class WireWriter {
    /** Below this, a copy costs less than a separate write. */
    private static final int COPY_BELOW_BYTES = 4096;

    private final ByteBufAllocator allocator;
    private final int copyBelowBytes;
    private final List<ReferenceCounted> finishedParts = new ArrayList<>();
    private long finishedBytes;
    private ByteBuf buffer;
    private Consumer<ErrorCode> errorListener = error -> {};

    WireWriter(ByteBufAllocator allocator, int copyBelowBytes) {
        this.allocator = allocator;
        this.copyBelowBytes = copyBelowBytes;
        this.buffer = allocator.buffer();
    }

    /** Writes one request as a frame, without flushing. Nothing is written if encoding throws. */
    public static void writeRequest(Channel channel, RequestHeader header, Message body) {
        writeFrame(channel, header.version(), (out, version) -> {
            header.write(out);
            body.write(out, version);
        });
    }

    /**
     * Writes one response as a frame, without flushing. Nothing is written if encoding throws. {@code errorListener}
     * hears each error in the response, however deep it lies.
     */
    public static void writeResponse(
            Channel channel, RequestHeader header, Message body, Consumer<ErrorCode> errorListener) {
        writeFrame(channel, header.version(), (out, version) -> {
            out.errorListener = errorListener;
            header.writeResponseHeader(out);
            body.write(out, version);
        });
    }

    private static void writeFrame(Channel channel, int version, Message contents) {
        WireWriter out = new WireWriter(channel.alloc(), COPY_BELOW_BYTES);
        ByteBuf first = out.buffer.writeInt(0);
        try {
            contents.write(out, version);
            first.setInt(0, Math.toIntExact(out.finishedBytes + out.buffer.readableBytes() - Integer.BYTES));
        } catch (RuntimeException | Error e) {
            out.finishedParts.forEach(ReferenceCounted::release);
            out.buffer.release();
            throw e;
        }
        out.finishedParts.add(out.buffer);
        for (ReferenceCounted part : out.finishedParts) {
            channel.write(part, channel.voidPromise());
        }
    }

    /** Whether a payload of this size should go into {@link #buffer()} rather than through {@link #attach}. */
    public boolean prefersCopy(int size) {
        return size < copyBelowBytes;
    }

    /** The buffer being filled; valid until the next {@link #attach}. */
    public ByteBuf buffer() {
        return buffer;
    }

    /** Appends a buffer or a file region, and takes over the caller's reference to it. */
    public void attach(ReferenceCounted part, int size) {
        ByteBuf next = allocator.buffer();
        finishedParts.add(buffer);
        finishedParts.add(part);
        finishedBytes += (long) buffer.readableBytes() + size;
        buffer = next;
    }

    public void writeBool(boolean value) {
        buffer.writeBoolean(value);
    }

    public void writeInt8(int value) {
        require(value == (byte) value, "a number does not fit in one byte");
        buffer.writeByte(value);
    }

    public void writeInt16(int value) {
        require(value == (short) value, "a number does not fit in two bytes");
        buffer.writeShort(value);
    }

    public void writeInt32(int value) {
        buffer.writeInt(value);
    }

    public void writeInt64(long value) {
        buffer.writeLong(value);
    }

    public void writeFloat64(double value) {
        buffer.writeDouble(value);
    }

    public void writeUuid(Uuid value) {
        buffer.writeLong(value.getMostSignificantBits()).writeLong(value.getLeastSignificantBits());
    }

    public void writeError(ErrorCode value) {
        buffer.writeShort(value.code());
        if (value != ErrorCode.NONE) {
            errorListener.accept(value);
        }
    }

    public void writeUnsignedVarint(int value) {
        int rest = value;
        while ((rest & ~0x7f) != 0) {
            buffer.writeByte(rest | 0x80);
            rest >>>= 7;
        }
        buffer.writeByte(rest);
    }

    /** Whether the protocol can carry this text, which it can up to 32,767 bytes of UTF-8. */
    public static boolean fits(String text) {
        return text.length() <= Short.MAX_VALUE / 3 || ByteBufUtil.utf8Bytes(text) <= Short.MAX_VALUE;
    }

    public void writeString(@Nullable String value, boolean compact, boolean nullable) {
        int length = value == null ? nullLength(nullable) : ByteBufUtil.utf8Bytes(value);
        require(length <= Short.MAX_VALUE, "a string is longer than 32767 bytes");
        if (compact) {
            writeUnsignedVarint(length + 1);
        } else {
            buffer.writeShort(length);
        }
        if (value != null) {
            ByteBufUtil.reserveAndWriteUtf8(buffer, value, length);
        }
    }

    public void writeBytes(byte @Nullable [] value, boolean compact, boolean nullable) {
        writeLength(value == null ? nullLength(nullable) : value.length, compact);
        if (value != null) {
            buffer.writeBytes(value);
        }
    }

    public void writeRecords(@Nullable Records value, boolean compact, boolean nullable) {
        writeLength(value == null ? nullLength(nullable) : value.sizeInBytes(), compact);
        if (value != null) {
            value.writeTo(this);
        }
    }

    public void writeCount(@Nullable List<?> value, boolean compact, boolean nullable) {
        writeLength(value == null ? nullLength(nullable) : value.size(), compact);
    }

    /** Starts a tagged field; pass the result to {@link #endTagged} once its value is written. */
    public int beginTagged(int tag) {
        writeUnsignedVarint(tag);
        return buffer.writerIndex();
    }

    /** Puts the size in front of the value. Tagged values are small and rare, so moving one is cheap. */
    public void endTagged(int start) {
        byte[] value = ByteBufUtil.getBytes(buffer, start, buffer.writerIndex() - start);
        buffer.writerIndex(start);
        writeUnsignedVarint(value.length);
        buffer.writeBytes(value);
    }

    private void writeLength(int length, boolean compact) {
        if (compact) {
            writeUnsignedVarint(length + 1);
        } else {
            buffer.writeInt(length);
        }
    }

    private static int nullLength(boolean nullable) {
        require(nullable, "a field is null in a version that does not allow it");
        return -1;
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }
}
