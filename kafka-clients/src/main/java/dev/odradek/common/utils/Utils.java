package dev.odradek.common.utils;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The hash by which Java producers agree on a key's partition, under the names that custom partitioners call. */
public final class Utils {
    private static final int SEED = 0x9747b28c;
    private static final int MULTIPLIER = 0x5bd1e995;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Utils() {}

    /** Drops the sign bit, which is not the same as the absolute value. */
    public static int toPositive(int number) {
        return number & Integer.MAX_VALUE;
    }

    /** The absolute value, and 0 for the one number that has none. */
    public static int abs(int number) {
        return toPositive(Math.abs(number));
    }

    /** The 32-bit MurmurHash2 with Kafka's seed. */
    public static int murmur2(byte[] key) {
        int hash = SEED ^ key.length;
        int at = 0;
        for (; key.length - at >= Integer.BYTES; at += Integer.BYTES) {
            int word = (int) WORDS.get(key, at) * MULTIPLIER;
            hash = (hash * MULTIPLIER) ^ ((word ^ (word >>> 24)) * MULTIPLIER);
        }
        if (at < key.length) {
            for (int shift = 0; at < key.length; shift += Byte.SIZE) {
                hash ^= Byte.toUnsignedInt(key[at++]) << shift;
            }
            hash *= MULTIPLIER;
        }
        hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
        return hash ^ (hash >>> 15);
    }
}
