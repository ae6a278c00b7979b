package dev.odradek.clients.producer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The 32-bit MurmurHash2 with Kafka's seed, by which all Java producers agree on the partition of a key. */
final class Murmur2 {
    private static final int SEED = 0x9747b28c;
    private static final int MULTIPLIER = 0x5bd1e995;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Murmur2() {}

    static int partitionOf(byte[] key, int partitionCount) {
        return (hash(key) & Integer.MAX_VALUE) % partitionCount;
    }

    static int hash(byte[] key) {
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
