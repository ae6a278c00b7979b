package dev.odradek.record;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A reusable array that a codec fills in place. It grows up to a limit, and refuses with MESSAGE_TOO_LARGE there. */
final class ByteSink {
    /** The longest array that every JVM allocates. */
    static final int NO_LIMIT = Integer.MAX_VALUE - 8;

    /** A larger array serves one batch and is then dropped. */
    static final int KEPT_BYTES = 4 << 20;

    private static final byte[] NOTHING = {};

    private int limitBytes;
    private byte[] array = NOTHING;
    private int size;

    ByteSink(int limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** Valid until the next call that makes room. */
    byte[] array() {
        return array;
    }

    int size() {
        return size;
    }

    int room() {
        return Math.min(array.length, limitBytes) - size;
    }

    /** Counts bytes that were written into the array after {@link #size()}. */
    void advance(int bytes) {
        size += bytes;
    }

    void clear() {
        size = 0;
        if (array.length > KEPT_BYTES) {
            array = NOTHING;
        }
    }

    void clearAndLimit(int newLimitBytes) {
        clear();
        limitBytes = newLimitBytes;
    }

    void reserve(long bytes) {
        if (bytes > limitBytes - size) {
            throw new RefusedException(
                    ErrorCode.MESSAGE_TOO_LARGE,
                    "The batch inflates to more than " + limitBytes + " bytes; send smaller batches");
        }
        if (bytes > room()) {
            array = Arrays.copyOf(array, (int) Math.min(limitBytes, Math.max(size + bytes, 2L * array.length)));
        }
    }

    /** Makes room for an estimate, or for as much of it as the limit allows. */
    void reserveUpTo(long bytes) {
        reserve(Math.min(bytes, limitBytes - size));
    }

    void grow() {
        reserve(room() + 1L);
    }

    void put(byte[] bytes) {
        put(ByteBuffer.wrap(bytes));
    }

    void put(ByteBuffer bytes) {
        int length = bytes.remaining();
        reserve(length);
        bytes.get(array, size, length);
        size += length;
    }

    /** Appends a big-endian number. */
    void putInt(int value) {
        reserve(Integer.BYTES);
        ByteBuffer.wrap(array).putInt(size, value);
        size += Integer.BYTES;
    }

    ByteBuffer view() {
        return ByteBuffer.wrap(array, 0, size);
    }
}
