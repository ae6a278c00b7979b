package dev.odradek.common.utils;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A byte array that compares by content, so it can be a key in a map. The array is shared, and must not change. */
public class Bytes implements Comparable<Bytes> {
    private final byte[] bytes;

    public Bytes(byte[] bytes) {
        this.bytes = bytes;
    }

    public static @Nullable Bytes wrap(byte @Nullable [] bytes) {
        return bytes == null ? null : new Bytes(bytes);
    }

    public byte[] get() {
        return bytes;
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Bytes that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    /** Printable ASCII as it is, and any other byte as {@code \xFF}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (byte next : bytes) {
            text.append(next >= ' ' && next <= '~' ? Character.toString(next) : "\\x%02X".formatted(next));
        }
        return text.toString();
    }
}
